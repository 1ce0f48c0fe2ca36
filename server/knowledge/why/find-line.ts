import { posix } from 'node:path';
import type { CommitId, RepoPath } from '../../../shared/ids';
import { counted, fileName } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { committedFile, editorLines } from '../../git/committed-file';
import { editsBetween } from '../../git/line-edits';
import type { Repository } from '../../git/repository';
import type { Task } from '../../store/task-table';
import type { WorkspaceOf } from '../../tasks/current-head';
import { counterpartOf } from './counterpart';

export interface LineFinder {
  repository: Repository;
  workspaceOf: WorkspaceOf;
}

export interface LineRequest {
  file: string;
  line: number;
  /** Null for the project's checkout. */
  task: Task | null;
  revision?: string | undefined;
  /** The file as the caller sees it. */
  text?: string | undefined;
}

export type FoundLine = { file: RepoPath } & (
  | { kind: 'committed'; commit: CommitId; line: number; text: string }
  | { kind: 'uncommitted' }
  | { kind: 'untracked' }
);

/** Finds the line that the caller sees in the committed file. Only git's objects are read. */
export async function findLine(finder: LineFinder, request: LineRequest): Promise<FoundLine> {
  const { line, task, text } = request;
  const file = repoPathOf(request.file);
  const name = fileName(file);
  const commit = await commitOf(finder, request);
  const committed = await committedFile(finder.repository, commit, file);
  if (committed === null && text !== undefined) return { kind: 'untracked', file };
  if (committed === null) {
    const where = request.revision ?? task?.branch ?? "the project's checkout";
    throw new Refusal(
      'file_not_found',
      `There is no committed file ${name} in ${fileName(where)}.`,
      {
        next: 'Check the path. It has to name a file, and not a folder or a file of a submodule.',
      },
    );
  }
  const { lines } = committed;
  if (lines === null) {
    throw new Refusal('not_text', `${name} is binary or too large, so it has no lines.`, {
      next: 'Its commits name the tasks that changed it: look at them with git log.',
    });
  }

  const shown = text === undefined ? lines : editorLines(text);
  if (line > shown.length) {
    const message = `${name} has ${counted(shown.length, 'line')}, so it has no line ${line}.`;
    throw new Refusal('line_not_found', message, { next: 'Give one of its lines, from 1.' });
  }
  const found = counterpartOf(editsBetween(shown, lines), line);
  const wanted = shown[line - 1] ?? '';
  // The diff takes a run of repeated lines between two edits for part of one edit.
  if (found.line !== found.endLine || lines[found.line - 1] !== wanted) {
    return { kind: 'uncommitted', file };
  }
  return { kind: 'committed', commit, file, line: found.line, text: wanted };
}

export function repoPathOf(given: string): RepoPath {
  const file = posix.normalize(given);
  if (!/^(\/|\.\.(\/|$))|\0/.test(file)) return file;
  throw new Refusal('outside_project', `${fileName(given)} is not a path in the repository.`, {
    next: "Give the path from the repository's root.",
  });
}

async function commitOf(
  { repository, workspaceOf }: LineFinder,
  { task, revision }: LineRequest,
): Promise<CommitId> {
  if (task === null || revision !== undefined) {
    const name = revision ?? 'HEAD';
    const commit = await repository.resolve(name);
    if (commit !== null) return commit;
    throw new Refusal('commit_not_found', `${fileName(name)} is not a commit of the repository.`, {
      next: 'Ask about a branch that has a commit.',
    });
  }
  const head = task.base === null ? null : await workspaceOf(task).head();
  if (head !== null) return head;
  throw new Refusal('not_started', `${task.code} has no branch, so it has no lines.`, {
    next: "Leave out the task, to ask about the project's checkout.",
  });
}
