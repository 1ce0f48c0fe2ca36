import type { Payer } from '../../../shared/payer';
import { counted } from '../../../shared/plain-text';
import type { Problem, Remedy } from '../../../shared/refusal';
import type { Waiting } from '../../../shared/task-status';
import type { BudgetHold, Hold, Pause } from './decide';

/** How a hold shows on its task. A place in the queue is no problem. */
export function standingOf(
  hold: Hold,
  code: string,
  payer: Payer = null,
): { waiting: Waiting; problem: Problem | null } {
  const { until } = hold;
  switch (hold.kind) {
    case 'slot':
      return { waiting: { reason: 'slot', until, position: hold.position }, problem: null };
    case 'provider':
    case 'threshold':
      return {
        waiting: { reason: 'usage_limit', until },
        problem: pauseProblem(hold, code, payer),
      };
    case 'task_budget':
    case 'daily_budget': {
      const rest = `To take its work as it is, run "lazy stop ${code}".`;
      const next =
        until === null
          ? `Raise limits.task_tokens in lazy.toml, and it goes on by itself. ${rest}`
          : 'It goes on at midnight, or as soon as limits.daily_tokens is raised in lazy.toml.';
      return { waiting: { reason: 'budget', until }, problem: budgetProblem(hold, code, next) };
    }
  }
}

/** For an ask, a review or a conversation, which a person would rather repeat than wait for. */
export function budgetRefusal(hold: BudgetHold, code: string): Problem {
  const next =
    hold.kind === 'task_budget'
      ? 'Raise limits.task_tokens in lazy.toml, then try again.'
      : 'Try again after midnight, or raise limits.daily_tokens in lazy.toml.';
  return budgetProblem(hold, code, next);
}

export function pauseMessage(pause: Pause): string {
  return pause.kind === 'provider'
    ? pause.message
    : `The account has used ${pause.usedPercent}% of its ${pause.window} window, and usage_pause.threshold_percent is ${pause.threshold}.`;
}

/** The whole team reads a task's problem, so it says nothing of a member's account. */
function pauseProblem(pause: Pause, code: string, payer: Payer): Problem {
  return {
    code: pause.kind === 'provider' ? 'usage_limit' : 'usage_threshold',
    message:
      payer === null
        ? pauseMessage(pause)
        : 'The account of the member who set it going is paused for a usage limit.',
    remedy: {
      next: 'It goes on at the reset. To try now, resume the task.',
      command: `lazy resume ${code}`,
    },
  };
}

function budgetProblem({ kind, used, limit }: BudgetHold, code: string, next: string): Problem {
  const key = kind === 'task_budget' ? 'limits.task_tokens' : 'limits.daily_tokens';
  const tokens = counted(used, 'token');
  const fact =
    kind === 'task_budget' ? `${code} has used ${tokens}` : `The project has used ${tokens} today`;
  // Twice the budget, or as many times over as it takes to leave room.
  const raised = limit * (Math.floor(used / limit) + 1);
  const remedy: Remedy = {
    next,
    command: `lazy config set ${key} ${raised}`,
    action: {
      title: `Raise it to ${raised.toLocaleString('en')}`,
      method: 'lazy/config/set',
      params: { key, value: String(raised) },
    },
  };
  const message = `${fact}, and ${key} allows ${limit.toLocaleString('en')}.`;
  return { code: `${kind}_spent`, message, remedy };
}
