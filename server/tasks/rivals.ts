import { hasLost } from '../../shared/attempt';
import type { Problem } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { Contest, ContestStart } from '../store/attempt-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { needs, stopWaiting } from './after';
import { isLanding } from './tree';

/** The other attempts at the task's prompt that have not ended. None for an ordinary task. */
export function openRivals(store: Store, task: Task): Task[] {
  if (task.attempt === null) return [];
  return membersOf(store, store.attempts.contestOf(task.id)).filter(
    ({ id, status, attempt }) => id !== task.id && attempt !== null && !ENDED.includes(status),
  );
}

export function membersOf(store: Store, contest: Contest | null): Task[] {
  return contest?.members.map(({ task }) => store.tasks.get(task)) ?? [];
}

/** Why another attempt keeps this one from landing. Ask in the transaction that queues an accept. */
export function rivalProblem(store: Store, task: Task): Problem | null {
  const { code } = task;
  if (hasLost(task)) {
    return {
      code: 'attempt_lost',
      message: `${task.attempt?.winner ?? ''}, another attempt at the same prompt, has been accepted, so ${code} is being closed.`,
      remedy: {
        next: 'To land it as well, reopen it once it is closed. It is then an ordinary task.',
        command: `lazy reopen ${code}`,
      },
    };
  }
  const rival = openRivals(store, task).find(isLanding);
  if (rival === undefined) return null;
  return {
    code: 'attempt_landing',
    message: `${rival.code}, another attempt at the same prompt, is being accepted, and only one of them can land.`,
    remedy: {
      next: `If that fails, or you take it out of the queue, accept ${code} again. If it lands, ${code} is closed, and "lazy reopen ${code}" makes it an ordinary task.`,
      command: `lazy wait ${rival.code}`,
    },
  };
}

/** Call it in the transaction that records a landing. Gives the attempts that are to be closed. */
export function declareWinner(store: Store, { id }: Task): Task[] {
  const winner = store.tasks.get(id);
  const contest = undecidedContestOf(store, winner);
  if (contest === null) return [];
  store.attempts.decide(contest.id, winner.code);
  const losers = openRivals(store, winner);
  // Or a loser that waits for another task could yet be started.
  for (const loser of losers) if (loser.afterTask !== null) stopWaiting(store, loser);
  for (const loser of losers) passDependents(store, loser, winner);
  return losers;
}

/** What waits for an attempt waits for the work, so it outlasts any but the last to be abandoned. */
export function passToRival(store: Store, task: Task): void {
  const rivals = hasLost(task) ? [] : openRivals(store, task);
  // One that cannot start before this one has would wait for ever, and so would its dependents.
  const heir = rivals.find((rival) => !needs(store, rival, task));
  if (heir !== undefined) passDependents(store, task, heir);
}

/** Has `task` take the place of an attempt that is being redone. */
export function joinInPlaceOf(store: Store, old: Task, task: Task): void {
  const contest = undecidedContestOf(store, store.tasks.get(old.id));
  if (contest !== null) store.attempts.join(contest.id, task.id);
}

/** Call it in the transaction that reopens a task. */
export function leaveDecidedContest(store: Store, { id }: Task): void {
  if (store.tasks.get(id).attempt?.winner) store.attempts.leave(id);
}

/** The commit that another attempt has started from, on the target that this one has. */
export function sharedStart(store: Store, task: Task): ContestStart | null {
  const contest = undecidedContestOf(store, task);
  if (contest?.start?.target !== task.target) return null;
  // After every launch has failed, the cure may well be a newer commit.
  const isInUse = membersOf(store, contest).some(({ id, base }) => id !== task.id && base !== null);
  return isInUse ? contest.start : null;
}

/** Call it in the transaction that stores the base. Attempts launch at once, and the first decides. */
export function agreeOnStart(store: Store, task: Task, own: ContestStart): ContestStart {
  const shared = sharedStart(store, task);
  const contest = undecidedContestOf(store, task);
  if (shared === null && contest !== null) store.attempts.setStart(contest.id, own);
  return shared ?? own;
}

function undecidedContestOf(store: Store, task: Task): Contest | null {
  return task.attempt?.winner === null ? store.attempts.contestOf(task.id) : null;
}

function passDependents(store: Store, from: Task, to: Task): void {
  for (const { id } of store.tasks.dependents(from.code)) {
    store.tasks.update(id, { afterTask: to.code });
  }
}
