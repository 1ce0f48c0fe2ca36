import type { TimeSplit } from '../../../shared/protocol/stats';
import type { TaskStatus } from '../../../shared/task-status';

export interface Stretch {
  from: number;
  to: number;
}

/** One task's statuses, in the order in which it took them. */
export type History = readonly { to: TaskStatus | 'waiting'; at: number }[];

/** In order of precedence. */
type State = 'running' | 'awaiting' | 'waiting' | 'backlog';

const STATE_OF: Record<History[number]['to'], State | null> = {
  waiting: 'waiting',
  backlog: 'backlog',
  working: 'running',
  pairing: 'running',
  merging: 'running',
  zombie: 'running',
  blocked: 'awaiting',
  conflict: 'awaiting',
  submitted: 'awaiting',
  interrupted: 'awaiting',
  complete: null,
  abandoned: null,
};

/**
 * Divides the time from the first task's creation to the last one's end, or to now. Each moment
 * goes to the first `State` that any task was in.
 */
export function splitTime(histories: readonly History[], now: number): TimeSplit {
  const stretches = histories.flatMap((history) => stretchesOf(history, now));
  const within = (...states: State[]): Stretch[] =>
    stretches.filter(({ state }) => states.includes(state));
  const running = within('running');
  const runningMs = covered(running);
  const attendedMs = covered(within('running', 'awaiting'));
  const begunMs = covered(within('running', 'awaiting', 'waiting'));
  const activeMs = covered(stretches);
  const start = stretches.reduce((first, { from }) => Math.min(first, from), Infinity);
  const elapsedMs = stretches.reduce((most, { to }) => Math.max(most, to - start), 0);
  return {
    elapsedMs,
    isOngoing: histories.some((history) => STATE_OF[history.at(-1)?.to ?? 'complete'] !== null),
    runningMs,
    awaitingMs: attendedMs - runningMs,
    waitingMs: begunMs - attendedMs,
    backlogMs: activeMs - begunMs,
    idleMs: elapsedMs - activeMs,
    summedRunningMs: running.reduce((sum, { from, to }) => sum + to - from, 0),
    parallelMs: covered(running, 2),
  };
}

/**
 * A task that is queued, paused or about to retry has the status `working` or `interrupted`, though
 * no agent runs and no person is needed. This marks those stretches as `waiting`.
 */
export function withWaits(
  history: History,
  waits: readonly { from: number; to: number | null }[],
): History {
  const events = [
    ...history.map(({ to, at }) => ({ at, status: to, opened: 0 })),
    ...waits.flatMap(({ from, to }) => [
      { at: from, status: null, opened: 1 },
      ...(to === null ? [] : [{ at: to, status: null, opened: -1 }]),
    ]),
  ];
  // The history's own order holds even where its clock was set back.
  for (const [index, event] of events.slice(0, history.length).entries()) {
    event.at = Math.max(event.at, events[index - 1]?.at ?? event.at);
  }
  let current: History[number]['to'] | null = null;
  let open = 0;
  return events
    .sort((a, b) => a.at - b.at)
    .flatMap(({ at, status, opened }) => {
      current = status ?? current;
      open += opened;
      const isHeld = open > 0 && (current === 'working' || current === 'interrupted');
      return current === null ? [] : [{ to: isHeld ? 'waiting' : current, at }];
    });
}

/** How much of a task's running time any of the others was running too. */
export function runningAlongside(task: History, others: readonly History[], now: number): number {
  const running = (histories: readonly History[]): number => splitTime(histories, now).runningMs;
  return running([task]) + running(others) - running([task, ...others]);
}

/** The time that lies in at least `depth` of the stretches. */
export function covered(stretches: readonly Stretch[], depth = 1): number {
  const starts = Float64Array.from(stretches, ({ from }) => from).sort();
  const ends = Float64Array.from(stretches, ({ to }) => to).sort();
  // With both sorted, `depth` of them are open from the nth start until the (n - depth + 1)th end.
  let total = 0;
  let reached = -Infinity;
  for (const [index, start] of starts.entries()) {
    const end = ends[index - depth + 1] ?? -Infinity;
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

function stretchesOf(history: History, now: number): (Stretch & { state: State })[] {
  let from = -Infinity;
  return history.flatMap(({ to: status, at }, index) => {
    // A clock that was set back must not make a stretch negative.
    from = Math.max(from, at);
    const state = STATE_OF[status];
    return state === null
      ? []
      : [{ state, from, to: Math.max(from, history[index + 1]?.at ?? now) }];
  });
}
