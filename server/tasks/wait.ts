import type { Call } from '../../shared/call';
import type { Params } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import {
  isActive,
  isHeldBack,
  isOverOwnBudget,
  OPEN,
  type Waiting,
} from '../../shared/task-status';
import { clockTime } from '../../shared/time-text';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { findTask } from './find-task';
import { isoTime } from './summary';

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
  const told = new Map<string, Waiting['reason'] | undefined>();
  const tell = (task: Task): void => {
    const message = holdNotice(task);
    if (message !== null && told.get(task.id) !== task.waiting?.reason) {
      progress({ kind: 'notice', message });
    }
    told.set(task.id, task.waiting?.reason);
  };
  tasks.forEach(tell);

  return new Promise((resolve, reject) => {
    const stopListening = store.onChange((changes) => {
      const changed = tasks.filter(({ id }) => changes.some((change) => change.task === id));
      const current = changed.map(({ id }) => store.tasks.get(id));
      const task = current.find(isSettled);
      if (task === undefined) return current.forEach(tell);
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

export function isSettled(task: Task): boolean {
  return isOverOwnBudget(task) || (!isActive(task) && task.afterTask === null);
}

/** For a wait that may take hours. */
function holdNotice(task: Task): string | null {
  const { code, waiting, problem } = task;
  if (waiting === null || !isHeldBack(task)) return null;
  if (waiting.until === null) return `${code} is waiting for a slot (limits.max_concurrent_tasks).`;
  const command = problem?.remedy.command;
  const sooner = command === undefined ? '' : ` To go on sooner: ${command}`;
  return `${code} waits until ${clockTime(isoTime(waiting.until))}. ${problem?.message ?? ''}${sooner}`;
}

/** Not those that wait for another task, which may itself be waiting for the caller. */
export function activeTasks(store: Store): Task[] {
  const tasks = store.tasks.list(OPEN).filter(isActive);
  // One that has spent its budget would end every such wait at once, for as long as it stays so.
  const moving = tasks.filter((task) => !isOverOwnBudget(task));
  if (tasks.length > 0) return moving.length > 0 ? moving : tasks;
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
