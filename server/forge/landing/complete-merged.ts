import { type Call, SYSTEM } from '../../../shared/call';
import type { CommitId } from '../../../shared/ids';
import { taskLane, WORK_JOBS } from '../../../shared/jobs';
import { memberOrBuilder } from '../../../shared/member-name';
import { Refusal } from '../../../shared/refusal';
import { isOccupied } from '../../../shared/task-actions';
import { isActive } from '../../../shared/task-status';
import type { Watcher } from '../../jobs/queue';
import { awaitFollowThrough } from '../../merge/follow-through/pending';
import { isUnconfirmed } from '../../merge/recovery/hand-back';
import type { PullRequest } from '../../store/pull-request-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { endTurn, stopTask } from '../../tasks/stop';
import { isLanding } from '../../tasks/tree';
import type { ForgeRequest } from '../drivers/forge';
import { fetchMerge } from './fetch-merge';
import { mergedBy, type RecordCollaborators, storeMerge } from './record-merge';

export type CompleteCollaborators = RecordCollaborators & Parameters<typeof stopTask>[0];

/** Someone can set the task going again while it is being stopped. */
const MOST_STOPS = 5;
const STOP_REASON = 'its request was merged';

/**
 * Completes the task of a request that was found merged, whatever the task is doing. The request
 * stays open in the store until the job that records it is there, so a crash only has it found again.
 */
export async function completeMerged(
  collaborators: CompleteCollaborators,
  request: PullRequest,
  seen: ForgeRequest,
  { remote, watcher }: { remote: string; watcher: Watcher },
): Promise<void> {
  const { store, queue } = collaborators;
  const current = (): Task => store.tasks.get(request.task);
  const merge = await fetchMerge(collaborators, current(), seen, { ...watcher, remote });

  for (let stops = 0; isBusy(collaborators, current()); stops += 1) {
    if (stops === MOST_STOPS) throw stillBusy(current());
    watcher.signal.throwIfAborted();
    await stop(collaborators, current(), { ...watcher, actor: SYSTEM, request: null });
  }
  // Nothing is awaited between that last look and this, so no turn can have begun.
  const task = current();
  if (store.pullRequests.get(request.id).state === 'merged') return;
  if (isLanding(task)) return hurryAccept(collaborators, task, watcher);
  if (task.status === 'complete' || task.pullRequest?.id !== request.id) {
    store.pullRequests.update(request.id, { state: 'merged', base: seen.base, head: seen.head });
    return;
  }

  const { accept, job } = store.transaction(() => {
    const how = mergedBy(seen) + queuedBy(store, request, merge.head);
    const reason = `Its request was ${how}`;
    store.tasks.transition(task.id, 'zombie', { actor: SYSTEM, reason });
    const accept = store.accepts.insert({
      ...{ task: task.id, head: merge.head, fromStatus: task.status, request: request.id },
      ...{ reason: how, message: '', actor: SYSTEM },
    });
    storeMerge(store, { accept, request: request.id }, seen, merge);
    // A lane of its own, since nothing is left to merge and so nothing to queue for.
    const where = { task: task.id, lane: `merge:${taskLane(task.id)}` } as const;
    const job = queue.enqueue({
      kind: 'forge_accept',
      ...where,
      payload: { accept },
      actor: SYSTEM,
    });
    return { accept, job };
  });
  await queue.follow(job, watcher);
  await awaitFollowThrough(collaborators, accept, watcher);
}

/** A forge's queue writes its own message, so only this says which member's accept led there. */
function queuedBy(store: Store, { id, task }: PullRequest, head: CommitId): string {
  if (store.pullRequests.get(id).hold?.kind !== 'queue') return '';
  const accept = store.accepts.lastOfRequest(task, id);
  const member = accept?.head === head ? memberOrBuilder(accept.actor) : null;
  return member === null ? '' : `, after ${member} had accepted it`;
}

function isBusy({ queue }: CompleteCollaborators, task: Task): boolean {
  if (task.status === 'complete' || isLanding(task)) return false;
  return isActive(task) || isOccupied(task) || queue.has(task.id, ...WORK_JOBS);
}

async function stop(collaborators: CompleteCollaborators, task: Task, call: Call): Promise<void> {
  if (task.status === 'pairing' || isOccupied(task)) {
    await stopTask(collaborators, { task: task.code }, call);
  } else {
    await endTurn(collaborators, task.id, STOP_REASON, call);
  }
}

function stillBusy({ code, status }: Task): Refusal {
  return new Refusal(
    'still_running',
    `The request of ${code} is merged, but it is still ${status}.`,
    {
      next: 'lazy completes it once it has stopped.',
      command: `lazy stop ${code}`,
    },
  );
}

/** An accept that is under way finds the merge itself, and one that awaits a retry does so now. */
async function hurryAccept(
  { queue }: CompleteCollaborators,
  task: Task,
  watcher: Watcher,
): Promise<void> {
  if (!isUnconfirmed(task)) return;
  queue.hurry(task.id, 'forge_accept');
  await queue.firstRunOf(task.id, 'forge_accept', watcher);
}
