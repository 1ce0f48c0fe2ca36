import { Uri } from 'vscode';
import type { CommitId, RepoPath } from '../../shared/ids';
import type { ProtectedDecision } from '../../shared/protocol/protected';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import { fromDiffUri } from '../diffs/uris';
import { isSameTask, type TaskRef } from '../task-ref';
import { showRefusal } from '../ui/refusal';

interface NamedFile {
  ref: TaskRef;
  file: RepoPath;
  /** The commit at which the caller shows the file. */
  head?: CommitId | null | undefined;
}

/** A row of the review view, a code lens's argument, an editor's address, or the active editor. */
export type FileArgument = NamedFile | Uri | undefined;

/** The daemon refuses if the file is no longer as it was on screen. Null takes a decision back. */
export async function decideFile(
  app: App,
  given: FileArgument,
  decision: ProtectedDecision | null,
): Promise<void> {
  const { ref, file, head } = fileOnScreen(app, given);
  const project = app.projects.get(ref.project);
  const params = { task: ref.task, files: [file], decision };
  try {
    const seen = decision === null ? null : head;
    await project.call('lazy/protected/decide', { ...params, head: seen ?? undefined });
  } catch (error) {
    void showRefusal(project, error);
  }
}

/** A click on a row that is being redrawn comes without its row, and must not mean the active editor. */
export function fileAmong(given: readonly FileArgument[]): FileArgument {
  const [first] = given;
  if (first || given.length === 0) return first;
  throw new Refusal('no_file', 'The list changed as you clicked, so nothing was decided.', {
    next: 'Click it again.',
  });
}

function fileOnScreen(app: App, given: FileArgument): NamedFile {
  if (given === undefined || given instanceof Uri) {
    const document = given === undefined ? app.diffTabs.activeDocument : fromDiffUri(given);
    if (document !== null) return { ref: document, file: document.file, head: document.to };
    throw new Refusal('no_file', 'No protected file is on screen.', {
      next: 'Open its diff from the Under Review view.',
    });
  }
  const { ref, file } = given;
  // A row may have moved on while the diff that the person read has not.
  const heads = app.diffTabs.visibleDocuments
    .filter((document) => isSameTask(document, ref) && document.file === file)
    .map(({ to }) => to);
  const listed = given.head ?? app.review.headOnScreen(ref);
  const shown = heads.find((head) => head === listed) ?? heads[0];
  return { ref, file, head: shown ?? app.diffs?.lastHeadOf(ref, file) ?? listed };
}
