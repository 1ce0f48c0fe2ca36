import type { Call } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import { isAgentWaiting } from '../../../shared/task-status';
import { READING_KINDS } from '../../../shared/turn';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { chargesOf } from '../../tasks/clusters/subtasks';
import { requireNoCycle } from '../../tasks/clusters/wait-cycle';
import { findTask } from '../../tasks/find-task';
import { activeTasks, isSettled, waitForTask } from '../../tasks/wait';
import type { Admission } from '../../usage/limits/admission';
import type { LiveTurn, LiveTurns } from '../live-turns';

interface Collaborators {
  store: Store;
  admission: Admission;
  liveTurns: LiveTurns;
}

export interface WaitRequest {
  /** None means the caller's subtasks, or for a builder whatever is running. */
  names: string[];
  timeoutSeconds: number;
}

export type WaitOutcome =
  | { kind: 'settled'; task: Task }
  | { kind: 'timed_out'; tasks: Task[] }
  | { kind: 'nothing_running' };

/** An agent may make several calls at once, and waits until the last has returned. */
const openWaits = new WeakMap<LiveTurn, Set<{ codes: string[]; until: number }>>();

/** A wait by a task's agent, or without a turn by a builder. */
export async function awaitTasks(
  collaborators: Collaborators,
  turn: LiveTurn | null,
  { names, timeoutSeconds }: WaitRequest,
  call: Call,
): Promise<WaitOutcome> {
  const { store } = collaborators;
  const own = turn === null ? null : store.tasks.get(turn.task);
  const named = names.map((name) => findTask(store, name));
  if (own !== null) requireNoCycle(store, own, named);
  const tasks = named.length > 0 ? named : awaitedByDefault(store, own);
  if (tasks.length === 0) return { kind: 'nothing_running' };

  const wait = (signal: AbortSignal): Promise<Task | null> =>
    waitForTask(
      store,
      { tasks: tasks.map(({ code }) => code), timeoutSeconds },
      { ...call, signal },
    ).catch((error: unknown) => {
      if (error instanceof Refusal && error.code === 'wait_timed_out') return null;
      throw error;
    });
  const first =
    tasks.find(isSettled) ??
    (await (turn === null
      ? wait(call.signal)
      : standAside(collaborators, turn, { tasks, timeoutSeconds, signal: call.signal }, wait)));
  if (first === null) return { kind: 'timed_out', tasks };

  const isForParent = turn !== null && first.parent === own?.code && isAtWork(collaborators, turn);
  if (isForParent) store.tasks.markReported(first.id);
  return { kind: 'settled', task: store.tasks.get(first.id) };
}

/** One that came back between two waits must not be missed, nor be given again while others run. */
function awaitedByDefault(store: Store, own: Task | null): Task[] {
  if (own === null) return activeTasks(store);
  const { running, back } = chargesOf(store, own);
  const out = [...back.filter(({ isUnreported }) => isUnreported), ...running];
  return out.length > 0 ? out : back;
}

/** Runs `wait` with the task's slot free for others. */
async function standAside(
  collaborators: Collaborators,
  turn: LiveTurn,
  request: { tasks: Task[]; timeoutSeconds: number; signal: AbortSignal },
  wait: (signal: AbortSignal) => Promise<Task | null>,
): Promise<Task | null> {
  const { store, admission, liveTurns } = collaborators;
  const timeoutMs = Math.ceil(request.timeoutSeconds * 1000);
  const timeUp = AbortSignal.timeout(timeoutMs);
  const entry = { codes: request.tasks.map(({ code }) => code), until: Date.now() + timeoutMs };
  const waits = openWaits.get(turn) ?? new Set();
  openWaits.set(turn, waits.add(entry));
  const show = (): void => {
    if (!isAtWork(collaborators, turn)) return;
    const on = [...new Set([...waits].flatMap(({ codes }) => codes))];
    const until = Math.max(...[...waits].map((each) => each.until));
    store.tasks.update(turn.task, { waiting: { reason: 'task', until, on } });
  };

  // An agent that exits in the middle of the call aborts nothing.
  const ended = new AbortController();
  const stopListening = store.onChange(() => {
    if (liveTurns.get(turn.task)?.number !== turn.number) ended.abort();
  });
  const signal = AbortSignal.any([request.signal, ended.signal]);
  try {
    show();
    return await wait(signal);
  } finally {
    waits.delete(entry);
    if (waits.size > 0) show();
    else if (isAtWork(collaborators, turn) && isAgentWaiting(store.tasks.get(turn.task))) {
      const isStillDue = (): boolean => waits.size === 0 && isAtWork(collaborators, turn);
      await admission.readmit(turn.task, isStillDue, AbortSignal.any([signal, timeUp]));
    }
    stopListening();
  }
}

/** An ask, a review or a pairing changes nothing about its task by waiting. */
function isAtWork({ store, liveTurns }: Collaborators, turn: LiveTurn): boolean {
  const isLive = liveTurns.get(turn.task) === turn && !turn.signal.aborted;
  return (
    isLive && !READING_KINDS.includes(turn.kind) && store.tasks.get(turn.task).status === 'working'
  );
}
