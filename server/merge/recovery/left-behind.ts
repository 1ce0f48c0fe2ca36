import type { CommitId } from '../../../shared/ids';
import { counted } from '../../../shared/plain-text';
import type { Problem } from '../../../shared/refusal';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

/** What came to a task after its gates were passed, and so has not landed. `tip` is its branch's. */
export function leftBehind(
  store: Store,
  task: Task,
  accept: Accept,
  tip: CommitId | null,
): Problem[] {
  const [{ id, code, target }, { head }] = [task, accept];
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
  return [...problems, ...feedbackLeftBehind(store, task, accept)];
}

export function feedbackLeftBehind(store: Store, { id, code }: Task, accept: Accept): Problem[] {
  const problems: Problem[] = [];
  // A merge that lazy only noticed has passed no gate, so whatever is queued counts.
  const isNoticed = accept.request !== null && accept.actor.kind === 'system';
  const since = isNoticed ? 0 : accept.createdAt;
  const when = isNoticed ? 'before its request was merged' : 'while it was in the merge queue';
  const words =
    store.feedback.queuedCount(id, since) + store.threads.pendingCommentCount(id, since);
  if (words > 0) {
    problems.push({
      code: 'feedback_left_behind',
      message: `${code} was sent ${counted(words, 'message')} ${when}, which its agent has not seen.`,
      remedy: {
        next: 'What was written is kept. To deliver it, reopen the task and unblock it.',
        command: `lazy reopen ${code}`,
      },
    });
  }
  return problems;
}
