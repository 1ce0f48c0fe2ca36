import { type Problem, Refusal } from '../../../shared/refusal';
import { restingStatus, type TaskStatus } from '../../../shared/task-status';
import type { JobQueue, JobRun } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { acceptSubject } from '../../tasks/accept-subject';
import { postMessage } from '../../tasks/messages/post';
import { AUTOMATIC_ATTEMPTS } from './attempts';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

/** For an accept that is known not to have landed. */
export function handBack(
  collaborators: Collaborators,
  accept: Accept,
  problem: Problem,
  run: JobRun,
): void {
  const { store } = collaborators;
  store.transaction(() => {
    // Someone has taken it out of the queue.
    if (store.accepts.get(accept.id).state !== 'pending') return;
    store.accepts.settle(accept.id, 'refused');
    const by = { actor: accept.actor, reason: problem.message };
    // After a restart nobody is there to be told, so the task and the inbox have to say it.
    const isTold = run.isFollowed();
    const before = store.tasks.get(accept.task);
    const ifTold = isUnconfirmed(before) ? null : undefined;
    const task = store.tasks.transition(accept.task, statusWithout(before, accept), by, {
      problem: isTold ? ifTold : problem,
    });
    store.messages.resolve(acceptSubject(task));
    if (!isTold) tellOfAccept(collaborators, task, `${task.code} was not accepted`, problem);
  });
  run.refuse(Refusal.from(problem));
}

/** Where a task goes back to. Its request may have been closed while it was `merging`. */
export function statusWithout(task: Task, { fromStatus }: Accept): TaskStatus {
  return fromStatus === 'submitted' ? restingStatus(task) : fromStatus;
}

/** The forge may have been told to merge the task's request, and has not said whether it did. */
export function isUnconfirmed({ problem }: Task): boolean {
  return problem?.code === 'merge_unconfirmed';
}

export function tellOfAccept(
  collaborators: Collaborators,
  task: Task,
  title: string,
  problem: Problem,
): void {
  postMessage(collaborators, { task: task.id, subject: acceptSubject(task), title, problem });
}

/** `last` is null when the attempts ended with the daemon's death. */
export function gaveUp({ code, target }: Task, last: Problem | null): Problem {
  const facts = `lazy gave up accepting ${code} after ${AUTOMATIC_ATTEMPTS} automatic attempts, and its work is not on ${target}.`;
  if (last !== null) return { ...last, message: `${facts} ${last.message}` };
  return {
    code: 'accept_gave_up',
    message: `${facts} The daemon died during the last one.`,
    remedy: {
      next: 'Look for the cause in "lazy daemon logs". Then accept again, or reject or close the task.',
      command: `lazy accept ${code}`,
      action: { title: 'Accept again', method: 'lazy/merge/accept', params: { task: code } },
    },
  };
}
