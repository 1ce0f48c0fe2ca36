import { Refusal, type Remedy } from '../../../shared/refusal';
import { backOffMs } from '../../jobs/back-off';

export type ForgeFailureCode =
  | 'forge_unreachable'
  | 'forge_rate_limited'
  | 'forge_token_missing'
  | 'forge_token_rejected'
  | 'forge_forbidden'
  | 'forge_not_found'
  /** It understood the request and declined, or gave an answer that lazy cannot read. */
  | 'forge_refused';

export class ForgeFailure extends Refusal {
  constructor(
    code: ForgeFailureCode,
    message: string,
    remedy: Remedy,
    /** When the forge said to come back, in milliseconds since the epoch. */
    readonly retryAt: number | null = null,
  ) {
    super(code, message, remedy);
  }
}

/** When a job that has failed `attempts` times before tries again: never sooner than the forge said. */
export function nextTryAfter(error: unknown, attempts: number): number {
  const asked = error instanceof ForgeFailure ? error.retryAt : null;
  return Math.max(asked ?? 0, Date.now() + backOffMs(attempts));
}

/** Null for what this token may not see, or what this plan or version of the forge does not have. */
export async function ifOffered<T>(asking: Promise<T>): Promise<T | null> {
  try {
    return await asking;
  } catch (error) {
    const code = error instanceof ForgeFailure && error.code;
    if (code === 'forge_forbidden' || code === 'forge_not_found') return null;
    throw error;
  }
}
