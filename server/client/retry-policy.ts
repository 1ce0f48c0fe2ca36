import type { Problem } from '../../shared/refusal';

const DELAYS_MS = [500, 1000, 2000, 4000, 8000, 16_000, 30_000];
/** Trying again would change nothing, or would ask the same question again. */
const FOR_A_PERSON = ['daemon_outdated', 'unsupported_platform', 'unsafe_socket_folder'];

/** A connection that lasts this long wipes out the failures before it. */
export const STEADY_MS = 60_000;

/** How long to wait after `failures` earlier ones in a row. Null leaves the next try to a person. */
export function retryDelay(problem: Problem, failures: number): number | null {
  return FOR_A_PERSON.includes(problem.code) ? null : (DELAYS_MS[failures] ?? null);
}

/** Nothing announces that a team's daemon is back, so the tries go on. A dead login waits for a new one. */
export function teamRetryDelay(problem: Problem, failures: number): number | null {
  if (['login_revoked', 'not_logged_in', 'keychain_unavailable'].includes(problem.code))
    return null;
  return DELAYS_MS[Math.min(failures, DELAYS_MS.length - 1)] ?? null;
}
