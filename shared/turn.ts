export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export const TURN_KINDS = [
  'work',
  'nudge',
  'ask',
  'review',
  'revise',
  'sync',
  'manual',
  'pair',
  'chat',
] as const;
export type TurnKind = (typeof TURN_KINDS)[number];

/** Tokens of one turn. Null is "not recorded", which is not zero. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  cacheReadTokens: number | null;
  cacheWriteTokens: number | null;
}

export const TURN_OUTCOMES = ['completed', 'failed', 'stopped', 'interrupted'] as const;
export type TurnOutcome = (typeof TURN_OUTCOMES)[number];

export const REVIEW_MODES = ['low_high', 'separate', 'off'] as const;
export type ReviewMode = (typeof REVIEW_MODES)[number];

/** These turns only read: they never change a task's files or its status. */
export const READING_KINDS: readonly TurnKind[] = ['ask', 'review', 'chat'];
