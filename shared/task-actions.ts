import type { MemberId } from './ids';
import { oneLine } from './plain-text';
import type { Problem, Remedy } from './refusal';
import { ENDED, isAgentWaiting, OPEN, RESTING, type TaskStatus } from './task-status';

export const TASK_ACTIONS = [
  'edit',
  'start',
  'unblock',
  'resume',
  'stop',
  'review',
  'sync',
  'submit',
  'accept',
  'reject',
  'close',
  'reopen',
  'reparent',
  'revert',
  'redo',
  'rework',
  'commit',
  'defer',
  'undefer',
] as const;
export type TaskAction = (typeof TASK_ACTIONS)[number];

const PAUSED: readonly TaskStatus[] = [...RESTING, 'interrupted'];

const RULES: Record<TaskAction, { from: readonly TaskStatus[]; participle: string }> = {
  edit: { from: OPEN, participle: 'edited' },
  start: { from: ['backlog'], participle: 'started' },
  unblock: { from: PAUSED, participle: 'given feedback' },
  resume: { from: PAUSED, participle: 'resumed' },
  stop: { from: ['working', 'interrupted', 'pairing'], participle: 'stopped' },
  review: { from: PAUSED, participle: 'reviewed' },
  sync: { from: PAUSED, participle: 'synced' },
  submit: { from: PAUSED, participle: 'submitted' },
  accept: { from: PAUSED, participle: 'accepted' },
  reject: { from: ['backlog', 'working', ...PAUSED], participle: 'rejected' },
  close: { from: ['backlog', 'working', ...PAUSED], participle: 'closed' },
  reopen: { from: ['complete', 'abandoned'], participle: 'reopened' },
  reparent: { from: ['backlog', ...PAUSED], participle: 'moved' },
  revert: { from: ['complete'], participle: 'reverted' },
  redo: { from: ['backlog', ...PAUSED, 'abandoned'], participle: 'redone' },
  rework: { from: ['complete'], participle: 'reworked' },
  commit: { from: PAUSED, participle: 'committed to' },
  defer: { from: ['backlog', ...PAUSED], participle: 'deferred' },
  undefer: { from: OPEN, participle: 'brought back' },
};

/** A member who works in a task from an environment of their own. */
export interface Holder {
  member: MemberId;
  name: string;
}

interface Subject {
  code: string;
  status: TaskStatus;
  waiting: { reason: string } | null;
  isChatting?: boolean;
  heldBy?: Pick<Holder, 'name'> | null;
  parent?: string | null;
  deferral?: object | null;
}

/** These leave a task's branch and its agent alone. */
const BESIDE_A_CHAT: readonly TaskAction[] = ['edit', 'revert', 'rework', 'defer', 'undefer'];

export function legalActions(task: Subject): TaskAction[] {
  return TASK_ACTIONS.filter((action) => isLegal(task, action));
}

/** Why the task's status rules an action out, or null when it does not. */
export function whyNot(task: Subject, action: TaskAction): Problem | null {
  if (isLegal(task, action)) return null;
  const misfit = deferralProblem(task, action);
  if (misfit !== null) return misfit;
  if (task.heldBy && task.status === 'pairing') return heldProblem(task);
  const held = isLegal(unoccupied(task), action) ? heldProblem(task) : null;
  if (held !== null) return held;
  const standing = task.status === 'backlog' ? 'has not been started' : `is ${task.status}`;
  return {
    code: 'wrong_status',
    message: `${task.code} cannot be ${RULES[action].participle}: it ${standing}.`,
    remedy: wayForward(task, action),
  };
}

/** Whether a chat or a member's environment holds the task, neither of which changes its status. */
export function isOccupied({
  isChatting,
  heldBy,
}: Pick<Subject, 'isChatting' | 'heldBy'>): boolean {
  return isChatting === true || Boolean(heldBy);
}

/** The task as it will be when they have left. */
export function unoccupied(task: Subject): Subject {
  return { ...task, isChatting: false, heldBy: null };
}

export function holderProblem(code: string, holder: Pick<Holder, 'name'>): Problem {
  const name = oneLine(holder.name);
  return {
    code: 'held_by_member',
    message: `${name} is working in ${code} from a terminal, and holds the task.`,
    remedy: {
      next: `It is free again shortly after their last terminal closes. ${name} or an admin can end that now.`,
      command: `lazy stop ${code}`,
      action: { title: 'End the session', method: 'lazy/tasks/stop', params: { task: code } },
    },
  };
}

/** Null unless a person is in a pairing or a chat with the task's agent, or a member holds it. */
export function heldProblem({ code, status, isChatting, heldBy }: Subject): Problem | null {
  if (heldBy) return holderProblem(code, heldBy);
  if (status !== 'pairing' && isChatting !== true) return null;
  const what = status === 'pairing' ? 'pairing' : 'chat';
  return {
    code: `in_${what}`,
    message: `A ${what} with the agent of ${code} is open, and holds the task.`,
    remedy: leave(code, what),
  };
}

/** What rules out deferring, or undoing it, in a task that has not ended. */
function deferralProblem(task: Subject, action: TaskAction): Problem | null {
  const { code, status, waiting, parent = null, deferral = null } = task;
  if (ENDED.includes(status) || (action !== 'defer' && action !== 'undefer')) return null;
  const problem = (name: string, fact: string, next: string, verb: string): Problem => ({
    code: name,
    message: `${code} ${fact}.`,
    remedy: { next, command: `lazy ${verb} ${code}` },
  });
  const look = 'There is nothing to do. To see where it stands:';
  if (action === 'undefer') {
    return deferral === null ? problem('not_deferred', 'is not deferred', look, 'show') : null;
  }
  if (deferral !== null) return problem('already_deferred', 'is deferred already', look, 'show');
  if (parent === null) {
    const next = 'Leave it as it is, or close it if it is not wanted.';
    return problem('not_a_subtask', 'is not a subtask, so nothing waits for it', next, 'close');
  }
  return status === 'working' || waiting !== null
    ? problem('still_running', 'is running, or about to', 'Stop it first.', 'stop')
    : null;
}

function leave(code: string, what: 'pairing' | 'chat'): Remedy {
  return {
    next: `Leave the ${what}, or end it from here. What was said is kept.`,
    command: `lazy stop ${code}`,
    action: { title: `End the ${what}`, method: 'lazy/tasks/stop', params: { task: code } },
  };
}

function isLegal(task: Subject, action: TaskAction): boolean {
  if (deferralProblem(task, action) !== null) return false;
  if (isOccupied(task) && action === 'stop') return true;
  if (isOccupied(task) && !BESIDE_A_CHAT.includes(action)) return false;
  // A task that waits for a retry or a usage limit has no agent running, so a person may go first.
  const isOnlyWaiting = task.status === 'working' && task.waiting !== null && !isAgentWaiting(task);
  if (isOnlyWaiting && (action === 'resume' || action === 'unblock')) return true;
  // That calls off its wait for another task.
  if (action === 'stop' && task.status === 'backlog') return task.waiting !== null;
  // Its agent is about to run again, so the work is not yet what a reviewer would see.
  if (['review', 'sync', 'submit', 'accept'].includes(action) && task.waiting !== null)
    return false;
  return RULES[action].from.includes(task.status);
}

function wayForward({ code, status, waiting }: Subject, action: TaskAction): Remedy {
  const offer = (next: string, verb: string, method: string): Remedy => ({
    next,
    command: `lazy ${verb} ${code}`,
    action: { title: next.replace(/\.$/, ''), method, params: { task: code } },
  });
  const isMoot =
    action === 'stop' || (ENDED.includes(status) && ['reject', 'close'].includes(action));
  if (isMoot || (status === 'complete' && action === 'accept')) {
    return {
      next: 'There is nothing to do. To see where it stands:',
      command: `lazy show ${code}`,
    };
  }
  if (action === 'redo' && status === 'complete') {
    return { next: 'Follow it up with a new task.', command: `lazy rework ${code}` };
  }
  if (action === 'rework' && status === 'abandoned') {
    return offer('Have it done afresh.', 'redo', 'lazy/tasks/redo');
  }
  if (action === 'revert') {
    return { next: 'Only an accepted task can be reverted.', command: `lazy show ${code}` };
  }
  if (action === 'start' && RESTING.includes(status)) {
    return offer('It has run already; have it carry on.', 'resume', 'lazy/turns/resume');
  }
  if (status === 'backlog' && waiting !== null) {
    return {
      next: `It starts when the task that it waits for has landed. "lazy start ${code}" starts it now.`,
      command: `lazy status ${code}`,
    };
  }
  switch (waiting === null ? status : 'working') {
    case 'backlog':
      return offer('Start it.', 'start', 'lazy/turns/start');
    case 'complete':
    case 'abandoned':
      return offer('Reopen it.', 'reopen', 'lazy/tasks/reopen');
    case 'interrupted':
      return offer('Resume it.', 'resume', 'lazy/turns/resume');
    case 'working':
      return {
        next: `Wait for the turn to end, or end it with "lazy stop ${code}".`,
        command: `lazy wait ${code}`,
      };
    case 'pairing':
      return leave(code, 'pairing');
    case 'merging':
    case 'zombie':
      return { next: 'Wait for that to finish.', command: `lazy wait ${code}` };
    case 'blocked':
    case 'conflict':
    case 'submitted':
      return {
        next: 'Review it, then accept it or send feedback with "lazy unblock".',
        command: `lazy show ${code}`,
      };
  }
}
