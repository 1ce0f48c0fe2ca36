import type { Remedy } from '../../../shared/refusal';
import type { ForgeNetwork } from './network';

/** Where a driver finds one repository, and with what. */
export interface ForgeSite {
  /** Such as `https://api.github.com` or `https://git.example.com/api/v1`. */
  apiUrl: string;
  /** Its path on the forge, such as `owner/name`. */
  repository: string;
  token: string;
  /** How to replace this token, which depends on where it came from. */
  tokenRemedy?: Remedy;
  network: ForgeNetwork;
  /** Ends every request with the signal's own reason, which is no `ForgeFailure`. */
  signal?: AbortSignal;
}

export function tokenRemedy(site: ForgeSite): Remedy {
  return site.tokenRemedy ?? { next: 'Give lazy a new token with lazy auth.' };
}
