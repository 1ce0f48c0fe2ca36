import type { Call } from '../../shared/call';
import type { Params } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { isActive, OPEN } from '../../shared/task-status';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { findTask } from './find-task';

export function waitForTask(
  store: Store,
  { tasks: names, timeoutSeconds }: Params<'lazy/tasks/wait'>,
  { signal, progress }: Call,
): Promise<Task> {
  const tasks = names.length > 0 ? names.map((name) => findTask(store, name)) : activeTasks(store);
  const settled = tasks.find(isSettled);
  if (settled !== undefined) return Promise.resolve(settled);
  signal.throwIfAborted();
  for (const { code, afterTask } of tasks) {
    if (afterTask === null) continue;
    progress({ kind: 'notice', message: `${code} starts only once ${afterTask} is accepted.` });
  }

  return new Promise((resolve, reject) => {
    const stopListening = store.onChange((changes) => {
      const changed = tasks.filter(({ id }) => changes.some((change) => change.task === id));
      const task = changed.map(({ id }) => store.tasks.get(id)).find(isSettled);
      if (task === undefined) return;
      leave();
      resolve(task);
    });
    const giveUp = (): void => {
      leave();
      reject(timedOut(tasks.map(({ id }) => store.tasks.get(id))));
    };
    const timer =
      timeoutSeconds === undefined ? undefined : setTimeout(giveUp, timeoutSeconds * 1000);
    signal.addEventListener('abort', giveUp);

    function leave(): void {
      stopListening();
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
    }
  });
}

function isSettled(task: Task): boolean {
  return !isActive(task) && task.afterTask === null;
}

/** Not those that wait for another task, which may itself be waiting for the caller. */
function activeTasks(store: Store): Task[] {
  const tasks = store.tasks.list(OPEN).filter(isActive);
  if (tasks.length > 0) return tasks;
  throw new Refusal('nothing_active', 'No task is running, so there is none to wait for.', {
    next: 'See which tasks are waiting for you.',
    command: 'lazy blocked',
  });
}

function timedOut(tasks: Task[]): Refusal {
  const codes = tasks.map((task) => task.code);
  const awaited = tasks.flatMap(({ code, afterTask }) =>
    afterTask === null ? [] : `${code} has not started, since ${afterTask} has not landed.`,
  );
  const standing = awaited.length === tasks.length ? 'waiting' : 'active';
  return new Refusal(
    'wait_timed_out',
    `The time ran out with ${codes.join(', ')} still ${standing}.`,
    {
      next: `${awaited.join(' ') || 'The work goes on.'} Wait again.`,
      command: `lazy wait ${codes.join(' ')}`,
    },
  );
}
