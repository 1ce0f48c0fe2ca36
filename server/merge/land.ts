import type { CommitId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import { counted } from '../../shared/plain-text';
import type { ReportProgress } from '../../shared/progress';
import { problemOf, Refusal } from '../../shared/refusal';
import { ownBase } from '../git/diff';
import { publish, recoverPublish } from '../git/publish';
import type { Repository } from '../git/repository';
import { buildSquash } from '../git/squash';
import type { ProjectLayout } from '../home/layout';
import type { JobQueue, JobRun } from '../jobs/queue';
import { clearAcceptDraft } from '../review/drafts/delivery';
import { settleRaisedOnAccept } from '../review/raised/promote';
import { fileThreads } from '../review/threads/thread-courier';
import { requireNoStrayViolation } from '../review/protected/stray-violations';
import type { Accept } from '../store/accept-table';
import type { Job } from '../store/job-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { enqueueCleanup } from '../tasks/cleanup';
import { moveUnstartedSubtasksUp, parentOf } from '../tasks/tree';
import { FILES_NAMED } from '../tasks/uncommitted';
import { nothingToLand } from './gates';
import { mergeByHand } from './merge-by-hand';
import { targetGone } from './target-gone';
import {
  advanceTask,
  recoverTask,
  refreshReview,
  type TaskBranchCollaborators,
} from './task-branch';
import { treeGates } from './tree-gates';

/** How often the squash is built again because the target moved under it. */
const REBUILDS = 5;
/** How often a checkout that was left half-updated is tried again. */
const RECOVERIES = 3;

interface Collaborators extends TaskBranchCollaborators {
  queue: JobQueue;
  layout: ProjectLayout;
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
      base = await squashAndPublish(collaborators, task, accept, run.progress);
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

/** Returns the base against which the task's work was taken. */
async function squashAndPublish(
  collaborators: Collaborators,
  task: Task,
  { id, head, message }: Accept,
  progress: ReportProgress,
): Promise<CommitId> {
  const { store, repository, layout } = collaborators;
  const { target } = task;
  const parent = parentOf(store, task);
  if (task.base === null) throw Refusal.from(nothingToLand(task.code));

  for (let attempt = 0; attempt <= REBUILDS; attempt += 1) {
    progress({ kind: 'step', step: 'squash', message: 'Building the squash commit' });
    const [tip, base] = await Promise.all([
      repository.branchTip(target),
      ownBase(repository, { base: task.base, target, head }),
    ]);
    if (tip === null) throw targetGone(task);
    // A task that began on the remote's newer tip brings those commits along as they are.
    const catchesUp =
      task.baseSource === 'remote' && tip !== base && (await repository.isAncestor(tip, base));
    const squash = await buildSquash(repository, {
      base,
      head,
      onto: catchesUp ? base : tip,
      message,
    });
    if (squash.kind === 'empty') throw Refusal.from(nothingToLand(task.code));
    if (squash.kind === 'conflict') throw conflict(task, layout.worktree(task.code), squash.files);

    if (!catchesUp && tip !== base) {
      await requireNoStrayViolation(
        collaborators,
        task,
        { from: base, to: head },
        { from: tip, to: squash.commit },
      );
    }

    store.accepts.setSquash(id, tip, squash.commit);
    progress({ kind: 'step', step: 'publish', message: `Landing on ${target}` });
    const advance = { from: tip, to: squash.commit };
    const outcome = await (parent === null
      ? publish(repository, { ...advance, target })
      : advanceTask(collaborators, parent, advance, progress));
    if (outcome === 'published') return base;
  }
  throw new Refusal('target_busy', `${target} kept moving while ${task.code} was being landed.`, {
    next: 'Accept again when it is quieter.',
    command: `lazy accept ${task.code}`,
  });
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

function conflict(task: Task, worktree: string, files: string[]): Refusal {
  const message = `${task.code} conflicts with ${task.target} in ${counted(files.length, 'file')}.`;
  const { begin, finish } = mergeByHand(worktree, task.target);
  return new Refusal('merge_conflict', message, {
    next: `Read its diff, since git runs in the agent's files here. Then merge, resolve the conflicts, finish with "${finish}", and accept again.`,
    command: begin,
    files: files.slice(0, FILES_NAMED),
  });
}
