const LONGEST_BACK_OFF_MS = 600_000;

/** A job that has failed this often is unlikely to come right without a person. */
export const FAILURES_BEFORE_MESSAGE = 3;

export function backOffMs(earlierFailures: number): number {
  return Math.min(1000 * 2 ** earlierFailures, LONGEST_BACK_OFF_MS);
}
