export const VERDICTS = ['clean', 'needs_work', 'needs_human'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const REVIEW_GATES = ['auto', 'always', 'never'] as const;

export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;

export interface Finding {
  severity: (typeof SEVERITIES)[number];
  file: string;
  /** On the new side, at the review's head. Null for a finding about the whole file. */
  line: number | null;
  body: string;
}

/** The writer in its own session, a fresh reviewer after a turn, or one that a person asked for. */
export const REVIEW_SOURCES = ['low_high', 'separate', 'requested'] as const;
export type ReviewSource = (typeof REVIEW_SOURCES)[number];
