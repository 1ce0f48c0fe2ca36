import type { CommitId } from '../../shared/ids';
import { ENDED } from '../../shared/task-status';
import { ownBase } from '../git/diff';
import { ownCommits } from '../git/own-commits';
import type { Repository } from '../git/repository';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

export interface ChangeRange {
  from: CommitId;
  to: CommitId;
}

/** The commits between which a task's own work lies. Null before it has a branch. */
export async function changeRange(repository: Repository, task: Task): Promise<ChangeRange | null> {
  const { base, head, target } = task;
  if (base === null || head === null) return null;
  if (base === head || ENDED.includes(task.status)) return { from: base, to: head };
  return { from: await ownBase(repository, { base, target, head }), to: head };
}

/** The newest `limit` of the task's own commits, newest first. Those of a former parent are not. */
export async function taskCommits(
  { store, repository }: { store: Store; repository: Repository },
  task: Pick<Task, 'id'>,
  range: ChangeRange,
  limit: number,
): Promise<{ id: CommitId; subject: string }[]> {
  const known = [range.from, ...store.moves.formerBases(task.id)];
  const commits = await ownCommits(repository, range.to, known, limit);
  return commits.map(({ id, subject }) => ({ id, subject })).reverse();
}
