import type { TaskSummary } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { ENDED, isActive, isOverOwnBudget, awaitsPerson } from '../../../shared/task-status';
import { say } from '../browse/keyboard';
import { orStay } from '../browse/prompts';
import { taskHeader } from '../output/task-text';
import type { Session } from '../session';
import { decide, type Decision } from './decide';
import { listTasks, type TaskFilter } from './task-list';

/** The last decision on each task that had one, by code. */
export type Tally = Map<string, Exclude<Decision, 'quit' | 'changed'>>;

/** Takes each task from its start to its end before the next, which may build on it. */
export async function workThroughList(
  session: Session,
  codes: readonly string[],
  pace: 'one_by_one' | 'pipeline',
): Promise<Tally> {
  const tally: Tally = new Map();
  let startedAhead: Promise<void> = Promise.resolve();
  for (const [index, code] of codes.entries()) {
    await startedAhead;
    await orStay(() => startIfNew(session, code));
    let next = pace === 'pipeline' ? codes[index + 1] : undefined;
    for (;;) {
      const task = await untilNeeded(session, [code]);
      if (ENDED.includes(task.status)) {
        say(`${code} is ${task.status} already.`);
        break;
      }
      if (isOverOwnBudget(task)) {
        passOver(task, tally);
        break;
      }
      if (next !== undefined) startedAhead = startQuietly(session, next);
      next = undefined;

      const decision = await decide(session, task, `${index + 1} of ${codes.length}`);
      if (decision === 'quit') return tally;
      if (decision !== 'changed') tally.set(code, decision);
      if (!comesBack(decision)) break;
    }
  }
  return tally;
}

/** Takes whichever task needs a person, and comes back to those that were sent to work again. */
export async function workThroughQueue(session: Session, isWanted: TaskFilter): Promise<Tally> {
  const tally: Tally = new Map();
  for (;;) {
    const open = (await listTasks(session, 'open')).filter(isWanted);
    const queue = open.filter((task) => awaitsPerson(task) && tally.get(task.code) !== 'skipped');
    // A task that has been sent back waits behind those that have not been seen.
    const task = queue.find(({ code }) => !tally.has(code)) ?? queue[0];
    if (task === undefined) {
      const sentBack = open.filter(
        (other) => isActive(other) && comesBack(tally.get(other.code) ?? 'skipped'),
      );
      if (sentBack.length === 0) return tally;
      const needed = await untilNeeded(
        session,
        sentBack.map(({ code }) => code),
      );
      if (isOverOwnBudget(needed)) passOver(needed, tally);
      continue;
    }
    const decision = await decide(session, task, `${queue.length} in the queue`);
    if (decision === 'quit') return tally;
    if (decision !== 'changed') tally.set(task.code, decision);
  }
}

/** Its turn has not ended, so there is nothing to review, and no wait would end it. */
function passOver(task: TaskSummary, tally: Tally): void {
  say(`\n${taskHeader(task)}`);
  tally.set(task.code, 'skipped');
}

function comesBack(decision: Decision): boolean {
  return decision === 'unblocked' || decision === 'resumed' || decision === 'changed';
}

async function startIfNew(session: Session, task: string): Promise<void> {
  const { actions } = await session.call('lazy/tasks/get', { task });
  if (actions.includes('start')) await session.call('lazy/turns/start', { task });
}

/** Shows no progress, since it would draw over the review. */
async function startQuietly(session: Session, task: string): Promise<void> {
  try {
    await (await session.connect()).call('lazy/turns/start', { task });
  } catch (error) {
    // It has run already, or it is tried again when its turn comes, and the refusal is shown then.
    if (!(error instanceof Refusal)) throw error;
  }
}

async function untilNeeded(session: Session, tasks: string[]): Promise<TaskSummary> {
  const [only] = tasks;
  if (tasks.length === 1 && only !== undefined) {
    const task = await session.call('lazy/tasks/get', { task: only });
    if (!isActive(task)) return task;
  }
  session.progress.show({ kind: 'step', step: 'wait', message: `Waiting for ${tasks.join(', ')}` });
  return session.call('lazy/tasks/wait', { tasks });
}
