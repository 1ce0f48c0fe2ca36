import type { CommitId } from '../../shared/ids';
import { makeCommit } from '../git/make-commit';
import type { Repository } from '../git/repository';
import { buildReopenCommit } from '../git/squash';
import type { Accept } from '../store/accept-table';
import type { Place } from '../store/move-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { filesBefore, whereIsWork } from './landed-work';
import { undoingOf } from './reverted';

interface Collaborators {
  store: Store;
  repository: Repository;
}

/** The branch with which an ended task comes back. Null is for what stays as it was kept. */
export interface Reopening {
  head: CommitId | null;
  base: CommitId | null;
  place: Place;
  formerBases: CommitId[];
}

/** What is on a live branch is no longer the task's own change, and whatever is not is. */
export async function planReopening(collaborators: Collaborators, task: Task): Promise<Reopening> {
  const { store, repository } = collaborators;
  const place = { parent: task.parent, target: task.target };
  const asKept = { head: null, base: null, place, formerBases: [] };
  const accept = task.status === 'complete' ? store.accepts.lastLanded(task.id) : null;
  if (!accept?.squash) return asKept;

  const undoing = undoingOf(store, accept.id);
  const afterRevert = undoing && (await reopenAfterRevert(collaborators, task, accept, undoing));
  if (afterRevert !== null) return afterRevert;

  const { kind } = await whereIsWork(collaborators, task, accept);
  if (kind !== 'live') return { ...asKept, head: accept.head };
  const { squash } = accept;
  const isOwnHead = squash === accept.head;
  const head = isOwnHead
    ? squash
    : await buildReopenCommit(repository, { acceptedHead: accept.head, squash });
  return { head, base: squash, place, formerBases: [accept.head] };
}

/** The revert's own undoing, so that whatever was resolved for the revert need not be again. */
async function reopenAfterRevert(
  collaborators: Collaborators,
  task: Task,
  accept: Accept,
  undoing: Accept,
): Promise<Reopening | null> {
  const { store, repository } = collaborators;
  const reverter = store.tasks.get(undoing.task);
  const { squash: revert } = undoing;
  const { kind } = await whereIsWork(collaborators, reverter, undoing);
  if (revert === null || kind !== 'live') return null;
  const head = await makeCommit(repository, {
    files: filesBefore(undoing, revert),
    parents: [accept.head, revert],
    message: 'Reopen after revert',
  });
  const place = { parent: reverter.parent, target: reverter.target };
  return { head, base: revert, place, formerBases: task.base === null ? [] : [task.base] };
}
