export const FORGE_KINDS = ['github', 'gitlab', 'gitea'] as const;
export type ForgeKind = (typeof FORGE_KINDS)[number];

export const REQUEST_STATES = ['open', 'merged', 'closed'] as const;
export type RequestState = (typeof REQUEST_STATES)[number];

export const CI_STATES = ['pending', 'passed', 'failed'] as const;
export type CiState = (typeof CI_STATES)[number];

/** Why a forge will not merge a request yet. */
export const HOLD_KINDS = [
  'draft',
  'reviews',
  'checks',
  'conflict',
  'behind',
  'queue',
  'rule',
] as const;

export interface MergeHold {
  kind: (typeof HOLD_KINDS)[number];
  /** A sentence. It may quote the forge. */
  reason: string;
}

export interface CiCheck {
  name: string;
  state: CiState;
  url: string | null;
}

export interface Ci {
  /** The commit that the checks ran on. */
  head: string;
  state: CiState;
  checks: CiCheck[];
}

/** Where a comment that came from a pull request was written. */
export interface ForgeOrigin {
  kind: ForgeKind;
  /** The login of whoever wrote it. */
  author: string;
  url: string | null;
}
