import type { CommitId } from '../../../shared/ids';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

interface Collaborators {
  store: Store;
  repository: Repository;
}

/** Whether the task had `commit` before a move, which may have put other commits in its place. */
export async function wasMovedFrom(
  { store, repository }: Collaborators,
  task: Pick<Task, 'id'>,
  commit: CommitId,
): Promise<boolean> {
  for (const { from } of store.moves.made(task.id)) {
    if (await repository.isAncestor(commit, from)) return true;
  }
  return false;
}

/** Whether merging `commit` would make the task's own change of what a move took out of it. */
export async function hasWorkLeftBehind(
  { store, repository }: Collaborators,
  task: Task,
  commit: CommitId,
): Promise<boolean> {
  const heads = await Promise.all([task.branch, task.target].map((b) => repository.branchTip(b)));
  for (const { formerBase } of store.moves.made(task.id)) {
    const shared = await repository.mergeBase(formerBase, commit);
    if (shared === null) continue;
    const holders = await Promise.all(
      heads.map(async (head) => head !== null && repository.isAncestor(shared, head)),
    );
    if (!holders.includes(true)) return true;
  }
  return false;
}
