import { WORK_JOBS } from '../../../shared/jobs';
import { problemOf, Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import { keepCommit } from '../../git/keep-commit';
import type { JobQueue, JobRun } from '../../jobs/queue';
import { carryTicks } from '../../review/drafts/carry-ticks';
import type { Job } from '../../store/job-table';
import type { MovePlan } from '../../store/move-table';
import type { Task } from '../../store/task-table';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { pendingMergeProblem } from '../../tasks/pending-merge';
import { isLanding, placeOf } from '../../tasks/tree';
import { targetMoved } from '../sync/auto-sync';
import { midMerge } from '../accept/gates';
import {
  advanceTask,
  recoverTask,
  refreshReview,
  type TaskBranchCollaborators,
} from '../task-branch';
import { planInName, planMove, workOf } from './plan-move';
import { changePlace, recordMove, settleMove, tellOfMove } from './record-move';

/** How often a move is built again because a person committed to the branch meanwhile. */
const REBUILDS = 3;
/** How soon a move that an accept or an unfinished merge holds back looks again. */
const LOOK_AGAIN_MS = 2000;

type Collaborators = TaskBranchCollaborators & { queue: JobQueue };

/** Moves a task with its own work, on the task's lane. Moving its branch is the commit point. */
export async function reparentJob(
  collaborators: Collaborators,
  job: Job<'reparent'>,
  run: JobRun,
): Promise<void> {
  const { store } = collaborators;
  const { state, wish, plan } = store.moves.get(job.payload.move);
  const task = store.tasks.get(job.task);
  if (state === 'pending') {
    if (wish === null && plan === null && standsBack(collaborators, task, job, run)) return;
    const outcome = await attempt(collaborators, task, job, run);
    await run.insist(() => store.transaction(() => record(collaborators, job, outcome)));
    if (outcome instanceof Refusal) refuse(collaborators, task, outcome, run);
  }
  const moved = store.moves.get(job.payload.move);
  if (moved.state !== 'moved' || moved.plan === null) return;
  const { formerBase, from, base, to } = moved.plan;
  await carryTicks(collaborators, task, { from: formerBase, to: from }, { from: base, to });
  await refreshReview(collaborators, task.id);
  await targetMoved(collaborators, task.branch);
}

/** Lets a busy task finish first, so that its agent has committed what it has. */
function standsBack(
  { store, queue }: Collaborators,
  task: Task,
  job: Job<'reparent'>,
  run: JobRun,
): boolean {
  if (ENDED.includes(task.status)) return false;
  const hasWorkDue = store.jobs
    .all()
    .some(
      ({ lane, kind, notBefore }) =>
        lane === job.lane && WORK_JOBS.includes(kind) && notBefore <= Date.now(),
    );
  if (hasWorkDue) {
    store.transaction(() => {
      run.finish();
      queue.enqueue(job);
    });
    return true;
  }
  const isHeld =
    isLanding(task) || task.status === 'pairing' || pendingMergeProblem(store, task) !== null;
  if (isHeld) run.postpone({ notBefore: Date.now() + LOOK_AGAIN_MS, waitingFor: 'task' });
  return isHeld;
}

/** Null stands for a move that has no files to change. */
async function attempt(
  collaborators: Collaborators,
  task: Task,
  job: Job<'reparent'>,
  run: JobRun,
): Promise<MovePlan | Refusal | null> {
  const { store, workspaceOf, log } = collaborators;
  const { move } = job.payload;
  try {
    return (
      (await landedPlan(collaborators, task, move, run)) ??
      (await moveBranch(collaborators, task, move, run))
    );
  } catch (error) {
    // The job stays, and the next daemon carries on.
    if (run.signal.aborted) throw error;
    if (!(error instanceof Refusal)) {
      log.error(`Moving ${task.code} failed`, error);
      await landedPlan(collaborators, task, move, run).catch((recoveryError: unknown) => {
        // The next merge into this worktree begins by trying again.
        log.error(`The worktree of ${task.code} was not put right`, recoveryError);
      });
    }
    // The failure may have come after the commit point, and git has the last word on that.
    const { plan, wish } = store.moves.get(move);
    const head = await workspaceOf(task).head();
    if (plan !== null && plan.to === head) return plan;
    if (wish !== null || task.base === null) return Refusal.from(problemOf(error));

    // Its parent's branch is going, so the task cannot stay.
    const known = { base: task.base, head: head ?? task.head ?? task.base };
    // Git may be the very thing that failed, and then the store's account has to do.
    const work = await workOf(collaborators, task).catch(() => known);
    return planInName(store, task, work, problemOf(error));
  }
}

/** Also undoes whatever a move that was cut short left in the worktree. */
async function landedPlan(
  collaborators: Collaborators,
  task: Task,
  move: number,
  { progress }: JobRun,
): Promise<MovePlan | null> {
  const { plan } = collaborators.store.moves.get(move);
  if (plan === null || plan.from === plan.to) return null;
  const advance = { from: plan.from, to: plan.to };
  const outcome = await recoverTask(collaborators, task, advance, progress);
  // A task that has been closed since has only its kept head.
  const isThere =
    outcome === 'landed' || (await collaborators.workspaceOf(task).head()) === plan.to;
  return isThere ? plan : null;
}

async function moveBranch(
  collaborators: Collaborators,
  task: Task,
  move: number,
  run: JobRun,
): Promise<MovePlan | null> {
  const { store, repository, workspaceOf } = collaborators;
  if (task.base === null || ENDED.includes(task.status)) return null;
  const workspace = workspaceOf(task);
  const unfinished = pendingMergeProblem(store, task);
  if (unfinished !== null) throw Refusal.from(unfinished);
  if (await workspace.isMidMerge()) throw Refusal.from(midMerge(task, workspace.path, []));

  for (let rebuilds = 0; rebuilds <= REBUILDS; rebuilds += 1) {
    await noticeHandCommits(collaborators, task.id, await repository.branchTip(task.branch));
    const plan = await planMove(collaborators, task, store.moves.get(move).wish, run);
    if (plan === null || plan.from === plan.to) return plan;
    const message = `Moving ${task.code} onto ${plan.place.target}`;
    run.progress({ kind: 'step', step: 'move', message });
    await keepCommit(repository, task.id, plan.from);
    store.moves.setPlan(move, plan);
    const advance = { from: plan.from, to: plan.to };
    if ((await advanceTask(collaborators, task, advance, run.progress)) === 'published')
      return plan;
  }
  throw new Refusal('target_busy', `${task.branch} kept changing while it was being moved.`, {
    next: 'Try again when it is quieter.',
  });
}

function record(
  collaborators: Collaborators,
  job: Job<'reparent'>,
  outcome: MovePlan | Refusal | null,
): void {
  const { store } = collaborators;
  const { move } = job.payload;
  const task = store.tasks.get(job.task);
  const plan = outcome instanceof Refusal ? null : outcome;
  store.moves.setPlan(move, plan);
  if (plan !== null) {
    recordMove(collaborators, job, plan);
    return;
  }
  const isUnstarted = outcome === null && task.base === null && !ENDED.includes(task.status);
  if (isUnstarted)
    changePlace(store, task, store.moves.get(move).wish?.place ?? placeOf(store, task));
  settleMove(collaborators, job, isUnstarted ? 'moved' : 'dropped');
}

function refuse(collaborators: Collaborators, task: Task, refusal: Refusal, run: JobRun): void {
  // After a restart nobody is there to be told.
  if (!run.isFollowed()) tellOfMove(collaborators, task, 'was not moved', refusal.toProblem());
  run.refuse(refusal);
}
