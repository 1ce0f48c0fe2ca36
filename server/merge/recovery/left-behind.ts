import type { CommitId } from '../../../shared/ids';
import { counted } from '../../../shared/plain-text';
import type { Problem } from '../../../shared/refusal';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

/** What came to a task after its gates were passed, and so has not landed. `tip` is its branch's. */
export function leftBehind(
  store: Store,
  { id, code, target }: Task,
  { head, createdAt }: Accept,
  tip: CommitId | null,
): Problem[] {
  const problems: Problem[] = [];
  if (tip !== null && !store.syncs.followsCleanly({ id, head: tip }, head)) {
    problems.push({
      code: 'work_left_behind',
      message: `The branch of ${code} changed while it was in the merge queue, and that change is not on ${target}.`,
      remedy: {
        next: `The commits are kept. To land them, run "lazy reopen ${code}" and cherry-pick them in its worktree.`,
        command: `git log ${head}..${tip}`,
      },
    });
  }
  const words =
    store.feedback.queuedCount(id, createdAt) + store.threads.pendingCommentCount(id, createdAt);
  if (words > 0) {
    problems.push({
      code: 'feedback_left_behind',
      message: `${code} was sent ${counted(words, 'message')} while it was in the merge queue, which its agent has not seen.`,
      remedy: {
        next: 'What was written is kept. To deliver it, reopen the task and unblock it.',
        command: `lazy reopen ${code}`,
      },
    });
  }
  return problems;
}
