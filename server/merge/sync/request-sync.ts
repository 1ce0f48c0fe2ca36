import type { Call } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import type { JobQueue } from '../../jobs/queue';
import { cancelled } from '../../jobs/refusals';
import type { Job } from '../../store/job-table';
import type { Store } from '../../store/store';
import { isAutomatic, type SyncRequest } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { requireTurnLeft } from '../../tasks/clusters/turn-caps';
import { findTask, findTaskTo } from '../../tasks/find-task';
import { isOnlySyncing, summarizeMerge } from '../../tasks/pending-merge';
import { type PlanningCollaborators, whyUnpaid } from '../../turns/turn-plan';
import { enqueueSync, type QueuedSync } from './enqueue-sync';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

export type Synced = Omit<Result<'lazy/sync/run'>, 'task'> & { task: Task };

/** Stores a sync, and follows it until it is done or its turn has launched. */
export async function requestSync(
  collaborators: Collaborators & PlanningCollaborators,
  { task: name, message }: Params<'lazy/sync/run'>,
  call: Call,
): Promise<Synced> {
  const { store } = collaborators;
  const task = findTask(store, name);
  const isResolving = task.status === 'working' && store.syncs.unfinishedMerge(task.id) !== null;
  const isUnderWay = isResolving || isOnlySyncing(store, task);
  const hasAgent = task.base !== null && !ENDED.includes(task.status);
  if (message !== undefined && hasAgent) {
    requireTurnLeft(collaborators, task, 'unblock', call.actor);
    store.transaction(() => {
      // These are not the words of the feedback box, so their launch must not clear it.
      store.drafts.addSideMessage(task.id, call.actor, message);
      store.feedback.queue(task.id, message, call.actor);
    });
  }

  try {
    if (!isUnderWay) findTaskTo(store, 'sync', task.code);
    const unpaid = message === undefined ? null : whyUnpaid(collaborators, task, call.actor);
    if (unpaid !== null) throw Refusal.from(unpaid);
    const target: SyncRequest = { source: 'target', thenUnblock: message !== undefined };
    const queued = store.transaction(() => {
      store.requests.claim(call);
      store.syncs.skipPending(task.id, isAutomatic);
      const own = [{ source: 'link' }, { source: 'branch' }] as const;
      return enqueueSync(collaborators, task, call.actor, ...own, target);
    });
    // These merges wait for the turn that is resolving an earlier one.
    return isResolving ? resultOf(store, queued) : await followSync(collaborators, queued, call);
  } catch (error) {
    if (message === undefined || !hasAgent || !(error instanceof Refusal)) throw error;
    const next = `${error.remedy.next} Your feedback is saved, and goes with the next turn ("lazy resume ${task.code}").`;
    throw new Refusal(error.code, error.message, { ...error.remedy, next });
  }
}

/** Call it right after the transaction that stored the sync. */
export async function followSync(
  { store, queue }: Collaborators,
  queued: QueuedSync,
  call: Call,
): Promise<Synced> {
  await queue.follow(queued.job, call);
  const result = resultOf(store, queued);
  const isUnlaunched = ({ kind, task, payload }: Job): boolean =>
    kind === 'turn' && task === queued.task && !('hasLaunched' in payload);
  const turn = store.jobs.all().find(isUnlaunched);
  if (turn !== undefined) await queue.follow(turn.id, call);
  return { ...result, task: store.tasks.get(queued.task) };
}

function resultOf(store: Store, queued: QueuedSync): Synced {
  const task = store.tasks.get(queued.task);
  const syncs = queued.syncs.map((id) => store.syncs.get(id));
  const merged = syncs.flatMap(({ state, plan }) => (state === 'merged' && plan ? [plan.tip] : []));
  const merge = store.syncs.unfinishedMerge(task.id);
  if (merge !== null) {
    const unfinished = summarizeMerge(merge);
    return { task, outcome: 'resolving', tip: unfinished.tip, merged, unfinished };
  }
  const tip = syncs.at(-1)?.plan?.tip;
  if (tip === undefined) throw task.problem === null ? cancelled() : Refusal.from(task.problem);
  const outcome = merged.length > 0 ? 'merged' : 'up_to_date';
  return { task, outcome, tip, merged, unfinished: null };
}
