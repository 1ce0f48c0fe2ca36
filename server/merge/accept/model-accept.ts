import type { RepoPath } from '../../../shared/ids';
import { plainText } from '../../../shared/plain-text';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { someNames } from '../../../shared/some-names';
import { protectedFilesOf } from '../../review/protected/protected-files';
import type { Task } from '../../store/task-table';
import { withCurrentHead } from '../../tasks/current-head';
import type { AcceptCollaborators } from './accept';
import { quoteTrailers } from './squash-message';

/** All that an agent or the builder may say in an accept. */
export interface ModelAccept {
  task: string;
  reason: string | undefined;
  approveFiles: RepoPath[];
}

/** No gate is waived, and no decision of a person's is replaced. */
export async function modelAcceptParams(
  collaborators: AcceptCollaborators,
  task: Task,
  { reason: said, approveFiles: named }: ModelAccept,
): Promise<Params<'lazy/merge/accept'>> {
  const approveFiles = await undecidedAmong(collaborators, task, named);
  const reason = said && quoteTrailers(plainText(said));
  const waived = { allowQueuedComments: false, allowReviewIssues: false, allowCiIssues: false };
  return { task: task.code, reason, approveFiles, ...waived };
}

async function undecidedAmong(
  collaborators: AcceptCollaborators,
  task: Task,
  named: RepoPath[],
): Promise<RepoPath[]> {
  if (named.length === 0 || task.base === null) return named;
  const files = await protectedFilesOf(collaborators, await withCurrentHead(collaborators, task));
  const decisions = new Map(files.map(({ path, decision }) => [path, decision]));
  const rejected = named.filter((path) => decisions.get(path) === 'rejected');
  if (rejected.length === 0) return named.filter((path) => decisions.get(path) !== 'approved');
  const message = `A person has rejected what ${task.code} does to ${someNames(rejected)}.`;
  throw new Refusal('protected_rejected', message, {
    next: 'Leave the task to that person, and say so in your reply.',
    files: rejected,
  });
}
