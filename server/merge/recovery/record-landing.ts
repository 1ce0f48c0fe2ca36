import type { CommitId } from '../../../shared/ids';
import type { Problem } from '../../../shared/refusal';
import type { Repository } from '../../git/repository';
import type { JobRun } from '../../jobs/queue';
import { clearAcceptDraft } from '../../review/drafts/delivery';
import { settleRaisedOnAccept } from '../../review/raised/promote';
import { fileThreads } from '../../review/threads/thread-courier';
import type { Accept } from '../../store/accept-table';
import type { Task } from '../../store/task-table';
import { acceptSubject } from '../../tasks/accept-subject';
import { postMessage } from '../../tasks/messages/post';
import { moveUnstartedSubtasksUp, parentOf } from '../../tasks/tree';
import { type PlanCollaborators, planFollowThrough } from '../follow-through/plan';
import { leftBehind } from './left-behind';

interface LandingFacts {
  base?: CommitId;
  trouble?: Problem;
  /** What has not landed with the task, if not just what came to it in the merge queue. */
  left?: Problem[];
}

/** One transaction makes the task `complete` and stores all that is to follow. */
export async function recordLanding(
  collaborators: PlanCollaborators & { repository: Repository },
  task: Task,
  accept: Accept,
  { base, trouble, left }: LandingFacts,
  run: JobRun,
): Promise<void> {
  const { store, repository } = collaborators;
  const parent = parentOf(store, task);
  const parentHead = parent === null ? null : await repository.branchTip(parent.branch);
  const tip = await repository.branchTip(task.branch);
  store.transaction(() => {
    store.accepts.settle(accept.id, 'landed');
    if (parent !== null && accept.request === null)
      store.tasks.update(parent.id, { head: parentHead ?? parent.head });
    fileThreads(store, task, accept.actor);
    settleRaisedOnAccept(store, task, accept.actor);
    clearAcceptDraft(store, task, accept.actor);
    moveUnstartedSubtasksUp(store, task);
    const reason = accept.reason?.trim() ? `Accepted: ${accept.reason}` : 'Accepted';
    const fields = { base: base ?? task.base, head: accept.head, problem: null, stopReason: null };
    store.tasks.transition(task.id, 'complete', { actor: accept.actor, reason }, fields);
    planFollowThrough(collaborators, task, accept);

    store.messages.resolve(acceptSubject(task));
    store.messages.resolve(`checkout:${task.target}`);
    if (trouble !== undefined) {
      const title = `${task.code} has landed, but the checkout of ${task.target} needs a look`;
      const subject = `checkout:${task.target}`;
      postMessage(collaborators, { task: task.id, subject, title, problem: trouble });
    }
    for (const problem of left ?? leftBehind(store, task, accept, tip)) {
      const title = `${task.code} has landed as it was when it was ${left ? 'merged' : 'accepted'}`;
      const subject = `${problem.code}:${accept.id}`;
      postMessage(collaborators, { task: task.id, subject, title, problem });
    }
    run.finish();
  });
}
