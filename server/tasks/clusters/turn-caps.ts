import { type Actor, isPerson } from '../../../shared/call';
import type { Errand } from '../../../shared/jobs';
import { counted } from '../../../shared/plain-text';
import { type Problem, Refusal } from '../../../shared/refusal';
import { RESTING } from '../../../shared/task-status';
import type { ConfigFile } from '../../config/config-file';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { postMessage } from '../messages/post';
import { parentOf } from '../tree';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  configFile: ConfigFile;
}

const REACTIONS_SPENT = 'auto_turns_spent';

/** Refuses a turn that an agent or a builder may no longer start, and tells the person. */
export function requireTurnLeft(
  collaborators: Collaborators,
  task: Task,
  errand: Errand,
  actor: Actor,
): void {
  const refusal = turnRefusal(collaborators, task, errand, actor);
  if (refusal !== null) throw refusal;
}

/** The same for a turn that nobody is waiting to hear of. */
export function turnRefusal(
  collaborators: Collaborators,
  task: Task,
  errand: Errand,
  actor: Actor,
): Refusal | null {
  if (!isCounted(errand, actor)) return null;
  const { store, configFile } = collaborators;
  const { limits } = configFile.read().config;
  const isOutOfFixes =
    isFixRound(store, task, errand, actor) && task.fixRounds >= limits.max_fix_rounds;
  if (!isOutOfFixes && task.agentTurns < limits.max_turns_without_human) return null;

  const { code, message } = report(
    collaborators,
    task,
    isOutOfFixes
      ? {
          code: 'fix_rounds_spent',
          message: `${task.code} has been sent back ${counted(task.fixRounds, 'time')} by its cluster, and limits.max_fix_rounds allows ${limits.max_fix_rounds}.`,
        }
      : turnsSpent(task, limits.max_turns_without_human),
  );
  return new Refusal(code, message, {
    next:
      actor.kind === 'builder'
        ? `Tell the person where it stands. Their own "lazy unblock ${task.code}" lets it go on.`
        : 'Accept it if it is good enough. Otherwise set it aside with lazy_defer, or close it, and say in your reply what is missing. A person has been told.',
  });
}

/** Call it in the transaction that queues the turn, with the task as it was before. */
export function countTurn(store: Store, task: Task, errand: Errand, actor: Actor): void {
  noticePerson(store, task, actor);
  if (!isCounted(errand, actor)) return;
  store.tasks.update(task.id, {
    agentTurns: task.agentTurns + 1,
    fixRounds: task.fixRounds + (isFixRound(store, task, errand, actor) ? 1 : 0),
  });
}

/** Counts the turn that is to wake a cluster. If none is left, it tells the person and gives why. */
export function claimWake(collaborators: Collaborators, task: Task): Problem | null {
  const limit = collaborators.configFile.read().config.limits.max_turns_without_human;
  if (task.agentTurns >= limit) return report(collaborators, task, turnsSpent(task, limit));
  collaborators.store.tasks.update(task.id, { agentTurns: task.agentTurns + 1 });
  return null;
}

/** Counts a turn for what a pull request has, such as "failed checks". If none is left, the task says so. */
export function claimReaction(collaborators: Collaborators, task: Task, causes: string): boolean {
  const { store, configFile } = collaborators;
  const limit = configFile.read().config.daemon.max_auto_turns;
  if (store.tasks.autoTurns(task.id) < limit) {
    clearReactionCap(store, task);
    store.tasks.countAutoTurn(task.id);
    return true;
  }
  const message = `The pull request of ${task.code} has ${causes}, but daemon.max_auto_turns allows ${counted(limit, 'turn')} that no person asked for.`;
  const problem = report(collaborators, task, { code: REACTIONS_SPENT, message });
  const mayReplace = task.problem === null || task.problem.code === REACTIONS_SPENT;
  if (mayReplace && task.problem?.message !== message) store.tasks.update(task.id, { problem });
  return false;
}

/** For when nothing waits for a reaction any more. */
export function clearReactionCap(store: Store, task: Task): void {
  if (task.problem?.code !== REACTIONS_SPENT) return;
  store.tasks.update(task.id, { problem: null });
  store.messages.resolve(capSubject(task.id));
}

/** A person who acts on a task has seen to all below it too, so those counts start again. */
export function noticePerson(store: Store, task: Task, actor: Actor): void {
  if (!isPerson(actor)) return;
  for (const id of store.tasks.resetTurnCounts(task.code)) store.messages.resolve(capSubject(id));
}

function isCounted(errand: Errand, { kind }: Actor): boolean {
  return errand !== 'sync' && (kind === 'agent' || kind === 'builder');
}

/** A resume of finished work counts too, since it carries comments as an unblock does. */
function isFixRound(store: Store, task: Task, errand: Errand, actor: Actor): boolean {
  const parent = parentOf(store, task);
  const isSentBack = errand === 'unblock' || RESTING.includes(task.status);
  return isSentBack && parent?.type === 'cluster' && parent.id === actor.task;
}

function turnsSpent({ code, agentTurns }: Task, limit: number): Omit<Problem, 'remedy'> {
  return {
    code: 'agent_turns_spent',
    message: `${code} has had ${counted(agentTurns, 'turn')} that no person asked for, and limits.max_turns_without_human allows ${limit}.`,
  };
}

function report(collaborators: Collaborators, task: Task, cause: Omit<Problem, 'remedy'>): Problem {
  const problem = {
    ...cause,
    remedy: {
      next: 'Look at its work. Your own feedback, resume or comment starts the count again.',
      command: `lazy show ${task.code}`,
    },
  };
  const title = `${task.code} needs a person before it runs again`;
  postMessage(collaborators, { task: task.id, subject: capSubject(task.id), title, problem });
  return problem;
}

function capSubject(task: string): string {
  return `turn-cap:${task}`;
}
