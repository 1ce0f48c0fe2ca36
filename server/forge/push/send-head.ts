import type { BranchName, CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { pushBranch } from '../../git/push';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

interface Collaborators {
  store: Store;
  repository: Repository;
}

interface Sending {
  remote: string;
  branch: BranchName;
  commit: CommitId;
  /** The only tip that may be replaced. Null if the branch must not exist. */
  lease: CommitId | null;
  signal: AbortSignal;
}

export async function sendHead(
  { store, repository }: Collaborators,
  task: Task,
  sending: Sending,
): Promise<void> {
  store.submissions.update(task.id, { sentHead: sending.commit });
  try {
    await pushBranch(repository, sending);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'push_rejected') throw error;
    throw new Refusal(error.code, error.message, {
      next: "Change the task's commits so that they meet the forge's rule, or change the rule. Then submit again.",
      command: `lazy submit ${task.code}`,
    });
  }
}

/** Whether the forge's `tip` is one that lazy pushed or took in, so that replacing it loses nothing. */
export function isOwnTip(store: Store, task: Task, tip: CommitId): boolean {
  return tip === task.pullRequest?.pushedHead || tip === store.submissions.get(task.id).sentHead;
}
