import { env, Uri, window } from 'vscode';
import type { App } from '../app';
import { fromDiffUri } from '../diffs/uris';
import type { TaskRef } from '../task-ref';
import { chooseTask, type TaskArgument } from '../ui/choose-task';
import { formatTaskLink, type TaskLink } from './task-link';

type LinkArgument = TaskArgument | { ref: TaskRef; file: string };

/** From a file of the task the link names that file, and from its editor the cursor's line too. */
export async function copyLink(app: App, given: LinkArgument): Promise<void> {
  const ref = await chooseTask(app, given);
  if (ref === null) return;
  const base = `${env.uriScheme}://${app.context.extension.id}`;
  // Each member of a team has the project in a folder of their own.
  const isShared = app.projects.teams.some(({ root }) => root === ref.project);
  const link = { task: ref.task, project: isShared ? undefined : ref.project, ...placeOf(given) };
  await env.clipboard.writeText(formatTaskLink(base, link));
  window.setStatusBarMessage(`$(link) Copied the link to ${ref.task}`, 4000);
}

function placeOf(given: LinkArgument): Pick<TaskLink, 'file' | 'line' | 'side'> {
  if (!(given instanceof Uri)) {
    return given && 'file' in given && typeof given.file === 'string' ? { file: given.file } : {};
  }
  const document = fromDiffUri(given);
  if (document === null) return {};
  const editor = window.visibleTextEditors.find(
    (candidate) => candidate.document.uri.toString() === given.toString(),
  );
  return {
    file: document.file,
    line: editor && editor.selection.active.line + 1,
    side: document.side === 'old' ? 'old' : undefined,
  };
}
