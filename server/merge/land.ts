import type { CommitId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import type { ReportProgress } from '../../shared/progress';
import { problemOf, Refusal } from '../../shared/refusal';
import { recoverPublish } from '../git/publish';
import type { Repository } from '../git/repository';
import type { JobQueue, JobRun } from '../jobs/queue';
import { clearAcceptDraft } from '../review/drafts/delivery';
import { settleRaisedOnAccept } from '../review/raised/promote';
import { fileThreads } from '../review/threads/thread-courier';
import type { Accept } from '../store/accept-table';
import type { Job } from '../store/job-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { enqueueCleanup } from '../tasks/cleanup';
import { moveUnstartedSubtasksUp, parentOf } from '../tasks/tree';
import { type PublishCollaborators, squashAndPublish } from './squash-and-publish';
import { recoverTask, refreshReview } from './task-branch';
import { treeGates } from './tree-gates';

/** How often a checkout that was left half-updated is tried again. */
const RECOVERIES = 3;

interface Collaborators extends PublishCollaborators {
  queue: JobQueue;
}

/** The accept job. It holds the target's lane, and takes the task's, then its parent's. */
export function land(collaborators: Collaborators, job: Job<'accept'>, run: JobRun): Promise<void> {
  const { store, queue } = collaborators;
  return queue.hold(taskLane(job.task), async () => {
    const task = store.tasks.get(job.task);
    const accept = store.accepts.get(job.payload.accept);
    // The parent may have begun a turn since, which can hold its lane for hours.
    const [problem] =
      accept.state === 'pending' && accept.squash === null ? treeGates(store, task) : [];
    if (problem !== undefined) {
      handBack(store, accept, Refusal.from(problem), run);
      return;
    }

    const parent = parentOf(store, task);
    if (parent === null) return landHeld(collaborators, job, run);
    await queue.hold(taskLane(parent.id), async () => {
      await landHeld(collaborators, job, run);
      if (store.accepts.get(accept.id).state === 'landed')
        await refreshReview(collaborators, parent.id);
    });
  });
}

async function landHeld(
  collaborators: Collaborators,
  job: Job<'accept'>,
  run: JobRun,
): Promise<void> {
  const { store, queue, repository, log } = collaborators;
  const accept = store.accepts.get(job.payload.accept);
  if (accept.state !== 'pending') return;
  const task = await asAccepted(repository, store.tasks.get(job.task), accept.head);

  let base = task.base;
  try {
    if (!(await hasLanded(collaborators, task, accept.id, run.progress))) {
      base = await squashAndPublish(collaborators, task, accept, run);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) log.error(`Accepting ${task.code} failed`, error);
    // The failure may have come after the commit point, and git has the last word on that.
    if (!(await hasLandedAfterAll(collaborators, task, job, run.progress))) {
      handBack(store, accept, Refusal.from(problemOf(error)), run);
      return;
    }
  }

  const parent = parentOf(store, task);
  const parentHead = parent === null ? null : await repository.branchTip(parent.branch);
  store.transaction(() => {
    store.accepts.settle(accept.id, 'landed');
    if (parent !== null) store.tasks.update(parent.id, { head: parentHead ?? parent.head });
    fileThreads(store, task);
    settleRaisedOnAccept(store, task, accept.actor);
    clearAcceptDraft(store, task, accept.actor);
    moveUnstartedSubtasksUp(store, task);
    const reason = accept.reason?.trim() ? `Accepted: ${accept.reason}` : 'Accepted';
    const fields = { base, head: accept.head, problem: null, stopReason: null };
    store.tasks.transition(task.id, 'complete', { actor: accept.actor, reason }, fields);
    enqueueCleanup(queue, task, accept.actor);
  });
}

/**
 * A sync that was under way when the accept was stored has moved the base beyond the accepted
 * head. Against that base, the squash would take back everything that the sync brought in.
 */
async function asAccepted(repository: Repository, task: Task, head: CommitId): Promise<Task> {
  if (task.head === head || task.base === null) return task;
  return { ...task, head, base: await repository.mergeBase(task.base, head) };
}

/** Also undoes whatever a publish that was cut short left in the target's checkout. */
async function hasLanded(
  collaborators: Collaborators,
  task: Task,
  accept: number,
  progress: ReportProgress,
): Promise<boolean> {
  const { store, repository } = collaborators;
  const { targetBefore: from, squash: to } = store.accepts.get(accept);
  if (from === null || to === null) return false;
  const parent = parentOf(store, task);
  const outcome = await (parent === null
    ? recoverPublish(repository, { target: task.target, from, to })
    : recoverTask(collaborators, parent, { from, to }, progress));
  return outcome === 'landed';
}

/** Throws while that is not known, so that the task stays `merging` and the job runs again. */
async function hasLandedAfterAll(
  collaborators: Collaborators,
  task: Task,
  { payload, attempts }: Job<'accept'>,
  progress: ReportProgress,
): Promise<boolean> {
  const { store, repository } = collaborators;
  try {
    return await hasLanded(collaborators, task, payload.accept, progress);
  } catch (error) {
    const problem = problemOf(error);
    store.tasks.update(task.id, { problem });
    if (problem.code !== 'checkout_edited' && attempts < RECOVERIES) throw error;
    // The checkout is beyond lazy's repair, but the branch can still say what happened.
    const { squash } = store.accepts.get(payload.accept);
    const tip = await repository.branchTip(task.target);
    return squash !== null && tip !== null && repository.isAncestor(squash, tip);
  }
}

function handBack(store: Store, accept: Accept, refusal: Refusal, run: JobRun): void {
  store.transaction(() => {
    store.accepts.settle(accept.id, 'refused');
    const by = { actor: accept.actor, reason: refusal.message };
    // After a restart nobody is there to be told, so the task has to say it.
    const problem = run.isFollowed() ? undefined : refusal.toProblem();
    store.tasks.transition(accept.task, accept.fromStatus, by, { problem });
  });
  run.refuse(refusal);
}
