import { realpath } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import { type TextDocument, window } from 'vscode';
import { LIMITS } from '../../shared/limits';
import type { Input } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { whyHref } from '../../shared/why-wording';
import type { App } from '../app';
import type { Project } from '../connection/project';
import { fromDiffUri } from '../diffs/uris';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform } from '../ui/perform';
import type { Panels } from './panels';

type Place = Omit<Input<'lazy/why/line'>, 'line'>;

/** Opens the page on the line at the cursor, or says in a sentence that no task wrote it. */
export async function askWhy(app: App, panels: Panels): Promise<void> {
  const editor = window.activeTextEditor;
  const found = editor && (await placeOf(app, editor.document));
  if (!found) {
    throw new Refusal('outside_project', 'The cursor is not in a file of a lazy project.', {
      next: "Put it on a line of the project, of a task's worktree, or of a diff's new side.",
    });
  }
  const [project, place] = found;
  const params = { ...place, line: editor.selection.active.line + 1 };
  await attempt(project, async () => {
    const answer = await perform(project, 'Tracing the line', 'lazy/why/line', params);
    if (answer.task === null || answer.committed === null) tell(answer.summary);
    else panels.show(project.root, whyHref({ ...place, line: answer.committed.line }));
  });
}

async function placeOf(
  { projects }: App,
  document: TextDocument,
): Promise<[Project, Place] | null> {
  const { uri } = document;
  const diff = fromDiffUri(uri);
  if (diff?.side === 'new') {
    return [projects.get(diff.project), { file: diff.file, task: diff.task, revision: diff.to }];
  }
  if (uri.scheme !== 'file') return null;
  const whole = document.getText();
  const text = whole.length <= LIMITS.text ? whole : undefined;
  const path = await withoutLinks(uri.fsPath);
  // One project can lie inside another, and the inner one has the file.
  for (const project of projects.all.toSorted((a, b) => b.root.length - a.root.length)) {
    const worktrees = project.location?.layout.worktrees;
    const [task, ...rest] = worktrees ? within(await withoutLinks(worktrees), path) : [];
    if (task !== undefined) return [project, { file: rest.join('/'), task, text }];
    const parts = within(project.root, path);
    if (parts.length > 0) return [project, { file: parts.join('/'), text }];
  }
  return null;
}

function within(folder: string, path: string): string[] {
  return path.startsWith(folder + sep) ? relative(folder, path).split(sep) : [];
}

/** What does not exist has no links in it to follow. */
function withoutLinks(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}
