import type { Round } from '../../../shared/jobs';
import type { Verdict } from '../../../shared/review';
import type { ReviewMode } from '../../../shared/turn';

export interface Situation {
  round: Round;
  /** What the review that has just ended concluded. Null after a turn that could write. */
  verdict: Verdict | 'failed' | null;
  /** A person has stopped the task, or the project's check has failed. */
  isHalted: boolean;
  /** It is a cluster, and a subtask is running or has come back unheard. */
  hasSubtasksOut: boolean;
  isNudgeDue: boolean;
  /** The agent has declared the work done, and there is a change. */
  isReadyForReview: boolean;
  mode: ReviewMode;
  autoFix: boolean;
  maxFixes: number;
}

export type NextStep =
  | { step: 'nudge' | 'review' | 'revise' | 'fix' | 'wake'; round: Round }
  | { step: 'rest'; reason: string | null };

/** What lazy does by itself after a turn. Every path ends: fixes and wakes are counted. */
export function nextStep({ round, verdict, ...facts }: Situation): NextStep {
  if (facts.isHalted) return { step: 'rest', reason: null };
  if (verdict === null) {
    // Reminders and the review are for the whole of the work, so they come after the last subtask.
    if (facts.hasSubtasksOut) return { step: 'wake', round };
    if (facts.isNudgeDue && !round.isNudged)
      return { step: 'nudge', round: { ...round, isNudged: true } };
    if (facts.isReadyForReview && !round.isReviewed && facts.mode !== 'off') {
      return { step: 'review', round: { ...round, isReviewed: true } };
    }
  } else if (verdict === 'needs_work') {
    if (facts.mode === 'low_high') return { step: 'revise', round };
    if (facts.autoFix) {
      return round.fixes < facts.maxFixes
        ? { step: 'fix', round: { isNudged: false, isReviewed: false, fixes: round.fixes + 1 } }
        : {
            step: 'rest',
            reason: `Findings remain, and daemon.max_auto_turns allows ${facts.maxFixes} fixes.`,
          };
    }
  }
  return { step: 'rest', reason: null };
}
