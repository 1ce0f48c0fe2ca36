import { hasLost } from '../../../shared/attempt';
import { SYSTEM } from '../../../shared/call';
import type { BranchName, CommitId, TaskId } from '../../../shared/ids';
import { hasBegun, OPEN } from '../../../shared/task-status';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import { isAutomatic } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { isLanding } from '../../tasks/tree';
import { recountBehind } from './behind';
import { enqueueSync } from './enqueue-sync';
import { noticeLandedOn } from '../recovery/zombies';
import { knownTip, type TipCollaborators } from './known-tip';

export interface AutoSyncCollaborators extends TipCollaborators {
  store: Store;
  queue: JobQueue;
}

/** Recounts how far behind a target its tasks are, and has them synced. Waits for no lane. */
export async function targetMoved(
  collaborators: AutoSyncCollaborators,
  target: BranchName,
): Promise<void> {
  const { store } = collaborators;
  const tasks = tasksWithBranches(store).filter((task) => task.target === target);
  if (tasks[0] === undefined) return;
  const tip = (await knownTip(collaborators, tasks[0]))?.commit ?? null;
  for (const task of tasks) await recountBehind(collaborators, task, tip);
  if (tip !== null) await offerTip(collaborators, target, tip, tasks);
}

export function tasksWithBranches(store: Store): Task[] {
  return store.tasks.list(OPEN).filter((task) => task.base !== null);
}

/** Each task is considered for each tip once, so a sync that was declined or aborted stays so. */
export async function offerTip(
  collaborators: AutoSyncCollaborators,
  target: BranchName,
  tip: CommitId,
  tasks: readonly Task[],
): Promise<void> {
  const { store } = collaborators;
  const unaware = tasks.filter((task) => isUnaware(store, task, tip));
  if (unaware.length === 0) return;
  // First, since a sync would hide that a task's work is on the target already.
  await noticeLandedOn(collaborators, target);
  store.transaction(() => {
    for (const { id } of unaware) offerTo(collaborators, id, tip);
  });
}

function offerTo(collaborators: AutoSyncCollaborators, id: TaskId, tip: CommitId): void {
  const { store, configFile } = collaborators;
  const task = store.tasks.get(id);
  if (!isUnaware(store, task, tip)) return;
  store.syncs.setSeenTip(id, tip);

  const isOn = configFile.read().config.daemon.auto_sync !== 'off';
  if (!isOn || task.base === tip || isOthersRequest(task)) return;
  // This one takes the place of any that has not moved the branch, so landings share one merge.
  store.syncs.skipPending(id, isAutomatic);
  enqueueSync(collaborators, task, SYSTEM, { source: 'target' });
}

/** A sync would be pushed to it, or would leave a fork's behind, though nobody had asked for one. */
function isOthersRequest({ origin, pullRequest }: Task): boolean {
  if (origin?.kind !== 'link' || pullRequest?.state !== 'open') return false;
  return origin.request?.number === pullRequest.number;
}

/** One whose first turn is being launched, or that is in the merge queue, is offered it afterwards. */
function isUnaware(store: Store, task: Task, tip: CommitId): boolean {
  const isOpenToIt = hasBegun(task) && OPEN.includes(task.status) && !isLanding(task);
  // An attempt that is about to be closed would conflict with the winner, at the cost of a turn.
  return isOpenToIt && !hasLost(task) && store.syncs.seenTip(task.id) !== tip;
}
