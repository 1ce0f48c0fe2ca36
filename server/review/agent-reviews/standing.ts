import type { Config } from '../../config/schema';
import type { Review, Submission } from '../../store/review-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

export type UsableReview = Review & { submission: Submission };

/** The newest usable review, if it found something that no completed turn has worked on since. */
export function openReview(store: Store, task: Task): UsableReview | null {
  const review = store.reviews
    .ofTask(task.id)
    .findLast((each): each is UsableReview => each.submission !== null);
  if (review === undefined || review.submission.verdict === 'clean') return null;
  const worked = store.turns.lastWriting(task.id, 'completed')?.number ?? 0;
  return review.deliveredInTurn !== null && worked >= review.deliveredInTurn ? null : review;
}

/** Whether an open review stands in the way of an accept. */
export function holdsAccept(
  { source, submission }: Pick<UsableReview, 'source' | 'submission'>,
  gate: Config['review']['gate'],
): boolean {
  const counts =
    source === 'requested' || gate === 'always' || (gate === 'auto' && source === 'separate');
  const isSerious =
    submission.verdict === 'needs_human' ||
    submission.findings.some(({ severity }) => severity === 'critical' || severity === 'high');
  return counts && isSerious;
}
