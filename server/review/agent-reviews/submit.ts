import { posix } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import type { Verdict } from '../../../shared/review';
import type { Submission } from '../../store/review-table';
import type { Store } from '../../store/store';
import type { LiveTurn } from '../../turns/live-turns';

/** Returns the verdict that counts: a finding outweighs the word "clean". */
export function submitReview(store: Store, turn: LiveTurn, submission: Submission): Verdict {
  const hasFindings = submission.findings.length > 0;
  if (submission.verdict !== 'clean' && !hasFindings) {
    throw new Refusal(
      'review_without_findings',
      `The verdict is ${submission.verdict}, and no finding says why.`,
      {
        next: 'Submit again, with each issue as a finding.',
      },
    );
  }
  const verdict = submission.verdict === 'clean' && hasFindings ? 'needs_work' : submission.verdict;
  const worktree = turn.workplace.workspace.path;
  const findings = submission.findings.map((it) => ({ ...it, file: fromRoot(it.file, worktree) }));
  store.reviews.submit(turn.task, turn.number, { ...submission, verdict, findings });
  return verdict;
}

/** Reviewers are asked for a path from the root, and also write `./a` or the whole path. */
function fromRoot(file: string, worktree: string): string {
  return posix.isAbsolute(file) ? posix.relative(worktree, file) : posix.normalize(file);
}
