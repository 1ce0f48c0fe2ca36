import { type Actor, type Call, isModel } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { READING_JOBS, taskLane, WORK_JOBS } from '../../shared/jobs';
import { oneLine } from '../../shared/plain-text';
import type { Params } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { isOccupied, whyNot } from '../../shared/task-actions';
import { restingStatus } from '../../shared/task-status';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import { isAutomatic } from '../store/sync-table';
import type { Task } from '../store/task-table';
import { stopWaiting } from './after';
import { findTask, findTaskTo } from './find-task';
import { pendingMergeProblem } from './pending-merge';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

export async function stopTask(
  collaborators: Collaborators & {
    meetings: { has(task: TaskId): boolean; stop(task: TaskId): Promise<boolean> };
  },
  params: Params<'lazy/tasks/stop'>,
  call: Call,
): Promise<Task> {
  const { store, queue, meetings } = collaborators;
  const task = findTask(store, params.task);
  const isPersons = !isModel(call.actor);
  // One that is still being set up holds the task's lane, and has left no mark on the task.
  if (task.status === 'pairing' || isOccupied(task) || meetings.has(task.id)) {
    if (!isPersons) throw personIsThere(task);
    requireSayOverHolder(store, task, call.actor);
    const message = task.heldBy ? 'Closing the terminals' : 'Ending the conversation';
    call.progress({ kind: 'step', step: 'stop', message });
    // Just after a crash there is only the job that records it.
    if (!(await meetings.stop(task.id))) await queue.firstRunOf(task.id, 'conversation', call);
    return store.tasks.get(task.id);
  }
  if (task.afterTask !== null) return stopWaiting(store, task);
  // An ask or a requested review can be running on a task in any status.
  const mayInterrupt = isPersons && whyNot(task, 'stop') !== null;
  if (mayInterrupt && (await queue.interrupt(task.id, ...READING_JOBS))) {
    return store.tasks.get(task.id);
  }
  return endTurn(collaborators, findTaskTo(store, 'stop', task.code).id, params.reason ?? '', call);
}

export function isStoppedByPerson(store: Store, task: Task): boolean {
  if (task.stopReason === null) return false;
  const stop = store.tasks
    .history(task.id)
    .findLast(({ from }) => from === 'working' || from === 'interrupted');
  return stop !== undefined && !isModel(stop.actor) && stop.actor.kind !== 'system';
}

/** A person's stop holds against the agent above, which would otherwise undo it at once. */
export function requireNotStoppedByPerson(store: Store, task: Task): void {
  if (!isStoppedByPerson(store, task)) return;
  const reason = task.stopReason === '' ? '.' : `: ${task.stopReason}`;
  throw new Refusal('stopped_by_person', `A person has stopped ${task.code}${reason}`, {
    next: 'Leave it to them to set it going again, and say so in your reply.',
  });
}

/** Ends the running turn or drops the waiting one, and lets the task rest. */
export async function endTurn(
  { store, queue }: Collaborators,
  id: TaskId,
  reason: string,
  call: Call,
): Promise<Task> {
  call.progress({ kind: 'step', step: 'stop', message: 'Stopping the agent' });
  // The reason is stored with the cancellation, so that recovery can finish a stop that a crash cut.
  const { woundDown } = store.transaction(() => {
    store.tasks.update(id, { stopReason: reason });
    // The rest of a sync that was asked for could set the task going again.
    store.syncs.skipPending(id, (sync) => !isAutomatic(sync));
    const stopped = [queue.cancel(id, ...WORK_JOBS), queue.interrupt(id, ...READING_JOBS)];
    // The follow-up that would have looked at the change may be among those just cancelled.
    queue.enqueue({ kind: 'survey', task: id, lane: taskLane(id), payload: {}, actor: call.actor });
    return { woundDown: Promise.all(stopped) };
  });
  await woundDown;

  const task = store.tasks.get(id);
  const isStillToRest =
    ['working', 'interrupted'].includes(task.status) && !queue.has(id, ...WORK_JOBS);
  if (!isStillToRest) return task;
  const status = restingStatus(task);
  return store.tasks.transition(
    id,
    status,
    { actor: call.actor, reason: reason === '' ? 'Stopped' : `Stopped: ${reason}` },
    { progress: null, problem: pendingMergeProblem(store, { ...task, status }) },
  );
}

/** Among members, only an admin ends what another person has open. */
function requireSayOverHolder(store: Store, { code, heldBy }: Task, actor: Actor): void {
  if (actor.kind !== 'member' || actor.member === undefined) return;
  if (heldBy?.member === actor.member || store.members.active(actor.member)?.role === 'admin')
    return;
  const who = heldBy ? oneLine(heldBy.name) : 'Someone at the server';
  throw new Refusal('admin_required', `${who} is working in ${code} from a terminal.`, {
    next: 'Ask them to close it, or an admin to end it.',
  });
}

function personIsThere({ code, heldBy }: Task): Refusal {
  const message = heldBy
    ? `${oneLine(heldBy.name)} is working in ${code} from a terminal.`
    : `A person is talking with the agent of ${code}.`;
  return new Refusal('person_required', message, {
    next: 'Only a person can end that. Try again when they have left.',
  });
}
