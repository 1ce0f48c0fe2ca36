import type { FailureCounts } from '../../shared/jobs';
import type { Problem } from '../../shared/refusal';
import type { Waiting } from '../../shared/task-status';
import type { AgentFailure } from '../agents/harness';

export type TurnFailure = AgentFailure | { kind: 'out_of_memory' | 'watchdog'; detail: string };

/** lazy ended the turn, because a token budget was spent. It counts against no retry. */
export interface BudgetCut {
  kind: 'budget';
  detail: string;
  problem: Problem;
}

/** lazy ended the turn, because its payer was removed or made a viewer. */
export interface PayerCut {
  kind: 'payer';
  detail: string;
  problem: Problem;
}

export interface FailureContext {
  code: string;
  /** The name of the profile's credential. */
  credential: string | null;
  failures: FailureCounts;
  /** Whether the machine slept during the turn, which explains a failure that a wait can cure. */
  slept: boolean;
  autoResume: boolean;
  now: number;
}

export interface Consequence {
  status: 'working' | 'interrupted' | 'rest';
  problem: Problem;
  /** Null when it is now up to a person. */
  retry: { waiting: Waiting & { until: number }; failures: FailureCounts } | null;
}

const BACK_OFF_MS = {
  provider: [2, 10, 30, 60, 120, 300, 600, 900].map((seconds) => seconds * 1000),
  crash: [1000, 5000, 30_000],
};
export const LIMIT_WITHOUT_RESET_MS = 5 * 60_000;
const SHORTEST_WAIT_MS = 1000;

/** What becomes of a task whose turn failed. */
export function consequenceOf(failure: TurnFailure, context: FailureContext): Consequence {
  const { failures, now } = context;
  const problem = problemOfFailure(failure, context);

  const retryAfter = (
    budget: keyof typeof BACK_OFF_MS,
    status: Consequence['status'],
  ): Consequence => {
    const attempts = failures[budget] ?? 0;
    const delay = context.slept ? SHORTEST_WAIT_MS : BACK_OFF_MS[budget][attempts];
    if (delay === undefined) {
      const message = `${problem.message} lazy gave up after ${attempts + 1} tries.`;
      return { status: 'interrupted', problem: { ...problem, message }, retry: null };
    }
    const waiting = { reason: 'retry', until: now + delay } as const;
    return {
      status,
      problem,
      retry: {
        waiting,
        failures: context.slept ? failures : { ...failures, [budget]: attempts + 1 },
      },
    };
  };

  switch (failure.kind) {
    case 'usage_limit': {
      const attempts = failures.usage_limit ?? 0;
      const reset = failure.resetsAt ?? now + LIMIT_WITHOUT_RESET_MS;
      // A limit that outlasts its own reset time is asked about less and less often.
      const floor = Math.min(SHORTEST_WAIT_MS * 2 ** attempts, LIMIT_WITHOUT_RESET_MS);
      const waiting = { reason: 'usage_limit', until: Math.max(reset, now + floor) } as const;
      const isShort = reset < now + LIMIT_WITHOUT_RESET_MS;
      return {
        status: 'working',
        problem,
        retry: { waiting, failures: { ...failures, usage_limit: isShort ? attempts + 1 : 0 } },
      };
    }
    case 'overload':
    case 'network':
      return retryAfter('provider', 'working');
    case 'crash':
    case 'watchdog':
      if (!context.autoResume) return { status: 'interrupted', problem, retry: null };
      return retryAfter('crash', 'interrupted');
    case 'auth':
    case 'config':
    case 'failed':
    case 'session_lost':
    case 'out_of_memory':
      return { status: 'rest', problem, retry: null };
  }
}

export function problemOfFailure(
  { kind, detail }: TurnFailure,
  { code, credential }: Pick<FailureContext, 'code' | 'credential'>,
): Problem {
  const resume = `lazy resume ${code}`;
  const say = (name: string, cause: string, next: string, command = resume): Problem => ({
    code: name,
    message: `${cause}: ${detail.trim().replace(/([^.!?])$/, '$1.')}`,
    remedy: { next, command },
  });
  const now = 'To try again now, resume the task.';

  switch (kind) {
    case 'auth':
      return credential === null
        ? say(
            'auth_failed',
            'The endpoint wants a credential',
            "Name one in the agent's profile in lazy.toml, then resume the task.",
          )
        : {
            ...say('auth_failed', `The provider refused the ${credential} credential`, ''),
            remedy: {
              next: `Store one that works, then run "${resume}".`,
              command: `lazy auth set ${credential}`,
              action: {
                title: 'Store the credential',
                method: 'lazy/auth/set',
                params: { name: credential },
              },
              alternatives: [
                { title: 'Resume', method: 'lazy/turns/resume', params: { task: code } },
              ],
            },
          };
    case 'config':
      return say(
        'agent_misconfigured',
        'The agent cannot run as it is set up',
        'Correct its model or its profile in lazy.toml, then resume the task.',
      );
    case 'out_of_memory':
      return say(
        'out_of_memory',
        'The container ran out of memory',
        'Raise docker.memory in lazy.toml, or give the engine more memory, then resume the task.',
      );
    case 'usage_limit':
      return say('usage_limit', "The provider's usage limit was reached", now);
    case 'overload':
      return say('provider_overloaded', 'The provider is overloaded', now);
    case 'network':
      return say('provider_unreachable', 'The connection to the provider failed', now);
    case 'watchdog':
      return say(
        'watchdog',
        'The agent went silent',
        'If it needs longer, raise agent.watchdog_output_timeout_ms in lazy.toml, then resume the task.',
      );
    case 'crash':
      return say('agent_crashed', 'The agent died', now);
    case 'failed':
    case 'session_lost':
      return say(
        'agent_failed',
        'The agent failed',
        `Read its output with "lazy watch ${code}", then resume the task or send it feedback.`,
      );
  }
}
