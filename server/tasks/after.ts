import { type Problem, Refusal } from '../../shared/refusal';
import { hasBegun } from '../../shared/task-status';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { postMessage } from './messages/post';
import { parentOf } from './tree';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

/** Has a backlog task start when `awaited`, which has not landed, does. */
export function waitFor(store: Store, task: Task, awaited: Task): Task {
  if (awaited.status === 'abandoned') {
    throw new Refusal('after_abandoned', `${awaited.code} is abandoned, so it will not land.`, {
      next: 'Reopen it first, or name another task.',
      command: `lazy reopen ${awaited.code}`,
    });
  }
  if (needs(store, awaited, task)) {
    const message =
      awaited.id === task.id
        ? `${task.code} cannot wait for itself.`
        : `${awaited.code} cannot start before ${task.code} does, so each would wait for the other.`;
    throw new Refusal('after_cycle', message, { next: 'Name another task, or start it now.' });
  }
  forgetUnstarted(store, task);
  const waiting = { reason: 'task', until: null } as const;
  return store.tasks.update(task.id, { afterTask: awaited.code, waiting, problem: null });
}

/** Leaves the task in the backlog. */
export function stopWaiting(store: Store, task: Task): Task {
  return store.tasks.update(task.id, { afterTask: null, waiting: null });
}

/** Call it in the transaction that rejects or closes `task`. */
export function releaseDependents(collaborators: Collaborators, task: Task): void {
  forgetUnstarted(collaborators.store, task);
  for (const dependent of collaborators.store.tasks.dependents(task.code)) {
    const { code } = dependent;
    reportUnstarted(collaborators, dependent, {
      code: 'after_abandoned',
      message: `${code} was to start when ${task.code} landed, and ${task.code} has been abandoned.`,
      remedy: {
        next: `Close ${code}, have it wait again with --after, or start it without that work.`,
        command: `lazy start ${code}`,
        action: { title: 'Start it anyway', method: 'lazy/turns/start', params: { task: code } },
      },
    });
  }
}

/** For a start that nobody is waiting to hear of. The task stays in the backlog, with the cause. */
export function reportUnstarted(collaborators: Collaborators, task: Task, problem: Problem): void {
  const { store } = collaborators;
  store.transaction(() => {
    store.tasks.update(task.id, { afterTask: null, waiting: null, problem });
    const title = `${task.code} did not start`;
    postMessage(collaborators, { task: task.id, subject: subjectOf(task), title, problem });
  });
}

/** Takes back what `reportUnstarted` filed. */
export function forgetUnstarted(store: Store, task: Task): void {
  store.messages.resolve(subjectOf(task));
}

function subjectOf({ id }: Task): string {
  return `start:${id}`;
}

/** Whether `task` can only start once `other` has: it waits for it, or is built on its branch. */
export function needs(store: Store, task: Task, other: Task): boolean {
  const queue = [task];
  const seen = new Set<string>();
  for (const next of queue) {
    if (next.id === other.id) return true;
    if (seen.has(next.id) || hasBegun(next)) continue;
    seen.add(next.id);
    const awaited = next.afterTask === null ? null : store.tasks.withCode(next.afterTask);
    queue.push(...[awaited, parentOf(store, next)].filter((each) => each !== null));
  }
  return false;
}
