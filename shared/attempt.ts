export const MOST_ATTEMPTS = 10;

/** A task's place among the attempts at one prompt. */
export interface AttemptPlace {
  /** The code of the task that was started with several agents, which is attempt 1. */
  of: string;
  number: number;
  count: number;
  /** The code of the attempt that was accepted. */
  winner: string | null;
}

export function hasLost(task: { code: string; attempt: AttemptPlace | null }): boolean {
  const winner = task.attempt?.winner ?? null;
  return winner !== null && winner !== task.code;
}

export function attemptLabel({ number, count }: AttemptPlace): string {
  return `attempt ${number} of ${count}`;
}
