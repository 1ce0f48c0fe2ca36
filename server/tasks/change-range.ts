import type { CommitId } from '../../shared/ids';
import { ENDED } from '../../shared/task-status';
import { ownBase } from '../git/diff';
import type { Repository } from '../git/repository';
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
