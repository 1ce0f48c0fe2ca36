import { counted } from '../../../shared/plain-text';
import type { AttemptCheck } from '../../../shared/protocol/attempts';
import type { Review } from '../../store/review-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { lastCheckOf } from '../check/check-failure';

type Finding = Omit<AttemptCheck, 'name'>;

const NOT_RUN: Finding = { result: 'not_run', detail: null };

/** What is on record about the task's work as it is now. It runs nothing. */
export function checksOf(store: Store, task: Task): AttemptCheck[] {
  const isCurrent = ({ head }: { head: string }): boolean => store.syncs.followsCleanly(task, head);
  const postTurn = store.postTurns.last(task.id);
  const accept = lastCheckOf(store, task);
  const review = store.reviews
    .ofTask(task.id)
    .findLast((each) => each.submission !== null && isCurrent(each));
  return [
    { name: 'post_turn', ...(postTurn && isCurrent(postTurn) ? ran(postTurn.failure) : NOT_RUN) },
    { name: 'accept_check', ...(accept?.isCurrent ? ran(accept.ending) : NOT_RUN) },
    { name: 'review', ...reviewed(review) },
  ];
}

function ran(failure: string | null): Finding {
  return { result: failure === null ? 'passed' : 'failed', detail: failure };
}

function reviewed(review: Review | undefined): Finding {
  if (!review?.submission) return NOT_RUN;
  const { verdict, findings } = review.submission;
  const found = findings.length === 0 ? '' : `, ${counted(findings.length, 'finding')}`;
  return {
    result: verdict === 'clean' ? 'passed' : 'failed',
    detail: verdict.replace('_', ' ') + found,
  };
}
