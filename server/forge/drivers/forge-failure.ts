import { Refusal, type Remedy } from '../../../shared/refusal';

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
