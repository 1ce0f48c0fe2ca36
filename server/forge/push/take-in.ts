import { SYSTEM } from '../../../shared/call';
import type { BranchName, CommitId } from '../../../shared/ids';
import { taskLane } from '../../../shared/jobs';
import type { Repository } from '../../git/repository';
import type { JobQueue } from '../../jobs/queue';
import { enqueueSync } from '../../merge/sync/enqueue-sync';
import type { Store } from '../../store/store';
import type { SyncRequest } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { notTakenIn } from './push-problems';
import { remoteTip } from './remote-tip';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  repository: Repository;
}

interface Incoming {
  remote: string;
  branch: BranchName;
  tip: CommitId;
  head: CommitId;
  signal: AbortSignal;
}

/** Has what others pushed merged into the task, once. True if that sync has had its run. */
export async function takeIn(
  collaborators: Collaborators,
  task: Task,
  incoming: Incoming,
): Promise<boolean> {
  const { store, queue } = collaborators;
  const { remote, branch, tip, head, signal } = incoming;
  if (store.syncs.pending(task.id).some(({ request }) => request.tip?.commit === tip)) return false;
  const lastIntake = `${head} ${tip}`;
  if (store.submissions.get(task.id).lastIntake === lastIntake) throw notTakenIn(task, branch);

  const ofTarget = await targetBroughtIn(collaborators, task, incoming);
  const theirs = { commit: tip, name: `${remote}/${branch}`, source: 'remote' } as const;
  const isFree = queue.isFree(taskLane(task.id));
  const { job } = store.transaction(() => {
    store.submissions.update(task.id, { lastIntake });
    return enqueueSync(collaborators, task, SYSTEM, { source: 'branch', tip: theirs }, ...ofTarget);
  });
  // Behind an agent's answer it could take minutes, so a later look pushes the merge.
  if (isFree) await queue.follow(job, { signal, progress: () => undefined });
  return isFree;
}

/** After a forge's "Update branch" the task's base has to follow, or the target's work reads as its own. */
async function targetBroughtIn(
  { repository }: Collaborators,
  task: Task,
  { remote, tip, head, signal }: Incoming,
): Promise<SyncRequest[]> {
  const target = await remoteTip(repository, { remote, branch: task.target, signal });
  const commit = target && (await repository.mergeBase(target, tip));
  if (commit === null || (await repository.isAncestor(commit, head))) return [];
  // Local commits of the target that the forge lacks would be taken for dropped ones.
  if (task.base === null || !(await repository.isAncestor(task.base, commit))) return [];
  return [
    { source: 'target', tip: { commit, name: `${remote}/${task.target}`, source: 'remote' } },
  ];
}
