import { type Problem, problemOf } from '../../../shared/refusal';
import { backOffMs, FAILURES_BEFORE_MESSAGE } from '../../jobs/back-off';
import { ForgeFailure } from '../drivers/forge-failure';

/** `project` trouble is the same for every request, and after `step` trouble the other steps ran. */
export type Reach = 'project' | 'request' | 'step';

export interface Trouble {
  problem: Problem;
  reach: Reach;
  /** When the forge said to come back. */
  notBefore: number | null;
}

const PASSING = ['forge_unreachable', 'forge_rate_limited', 'push_timed_out'];
const OF_THE_TOKEN = ['forge_token_missing', 'forge_token_rejected'];
/** The first retry comes after 4 s. */
const HEAD_START = 2;

export function troubleOf(error: unknown, reach: Reach): Trouble {
  const problem = problemOf(error);
  return {
    problem,
    reach: OF_THE_TOKEN.includes(problem.code) ? 'project' : reach,
    notBefore: error instanceof ForgeFailure ? error.retryAt : null,
  };
}

/** `failures` counts the looks in a row that failed, this one included. */
export function retryTime(
  { reach, notBefore }: Trouble,
  failures: number,
  { now, intervalMs }: { now: number; intervalMs: number },
): number {
  if (notBefore !== null) return notBefore;
  const wait = backOffMs(failures - 1 + HEAD_START);
  // A push that keeps failing must not slow the comments down.
  return now + (reach === 'step' ? Math.min(wait, intervalMs) : wait);
}

/** A step gets a few tries first, since it may only have met a push or a merge halfway. */
export function needsPerson({ problem, reach }: Trouble, failures: number): boolean {
  if (PASSING.includes(problem.code)) return false;
  return reach !== 'step' || failures >= FAILURES_BEFORE_MESSAGE;
}
