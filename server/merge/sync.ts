import type { RepoPath } from '../../shared/ids';
import { counted } from '../../shared/plain-text';
import { problemOf, Refusal } from '../../shared/refusal';
import { whyNot } from '../../shared/task-actions';
import { ENDED } from '../../shared/task-status';
import { detectRemote } from '../git/detect';
import { chooseStartPoint } from '../git/start-point';
import { buildSyncCommit } from '../git/sync-commit';
import type { JobRun } from '../jobs/queue';
import type { Job } from '../store/job-table';
import type { SyncPlan, TargetTip } from '../store/sync-table';
import type { Task } from '../store/task-table';
import { FILES_NAMED } from '../tasks/uncommitted';
import { midMerge } from './gates';
import { mergeByHand } from './merge-by-hand';
import { targetGone } from './target-gone';
import {
  advanceTask,
  recoverTask,
  refreshReview,
  type TaskBranchCollaborators,
} from './task-branch';

/** How often the merge is built again because a person committed to the branch meanwhile. */
const REBUILDS = 3;
/** What an unwatched sync or accept can leave on a task, and a sync that succeeds puts right. */
const CURED = ['merge_conflict', 'dirty_worktree'];

type Collaborators = TaskBranchCollaborators;

/** The sync job. Moving the task's branch is its commit point. */
export async function syncJob(
  collaborators: Collaborators,
  job: Job<'sync'>,
  run: JobRun,
): Promise<void> {
  const { store } = collaborators;
  const { sync } = job.payload;
  if (store.syncs.get(sync).state === 'pending') {
    const outcome = await attempt(collaborators, store.tasks.get(job.task), sync, run);
    if (outcome instanceof Refusal) refuse(collaborators, job, outcome, run);
    else await record(collaborators, job, outcome, run);
  }
  if (store.syncs.get(sync).state !== 'refused') await refreshReview(collaborators, job.task);
}

async function attempt(
  collaborators: Collaborators,
  task: Task,
  sync: number,
  run: JobRun,
): Promise<SyncPlan | Refusal> {
  try {
    return (
      (await landedPlan(collaborators, task, sync, run)) ??
      (await merge(collaborators, task, sync, run))
    );
  } catch (error) {
    // The job stays, and the next daemon carries on.
    if (run.signal.aborted) throw error;
    if (!(error instanceof Refusal)) {
      collaborators.log.error(`Syncing ${task.code} failed`, error);
      await landedPlan(collaborators, task, sync, run).catch((recoveryError: unknown) => {
        // The next merge into this worktree begins by trying again.
        collaborators.log.error(`The worktree of ${task.code} was not put right`, recoveryError);
      });
    }
    // The failure may have come after the commit point, and git has the last word on that.
    const { plan } = collaborators.store.syncs.get(sync);
    const tip = await collaborators.repository.branchTip(task.branch);
    return plan !== null && plan.to === tip ? plan : Refusal.from(problemOf(error));
  }
}

/** Also undoes whatever a merge that was cut short left in the worktree. */
async function landedPlan(
  collaborators: Collaborators,
  task: Task,
  sync: number,
  { progress }: JobRun,
): Promise<SyncPlan | null> {
  const { plan } = collaborators.store.syncs.get(sync);
  if (plan === null || plan.from === plan.to) return plan;
  const advance = { from: plan.from, to: plan.to };
  return (await recoverTask(collaborators, task, advance, progress)) === 'landed' ? plan : null;
}

async function merge(
  collaborators: Collaborators,
  task: Task,
  sync: number,
  run: JobRun,
): Promise<SyncPlan> {
  const { store, repository, workspaceOf } = collaborators;
  // A turn that was asked for after this sync only waits for it, so `working` is no obstacle.
  const problem = task.status === 'working' ? null : whyNot(task, 'sync');
  if (problem !== null) throw Refusal.from(problem);
  const { base } = task;
  if (base === null) throw notStarted(task);
  const workspace = workspaceOf(task);
  if (await workspace.isMidMerge()) throw Refusal.from(midMerge(task, workspace.path, []));
  const tip = await findTip(collaborators, task, run);

  for (let rebuilds = 0; rebuilds <= REBUILDS; rebuilds += 1) {
    run.progress({ kind: 'step', step: 'merge', message: `Merging ${tip.name} into ${task.code}` });
    const head = await workspace.branchHead();
    const message = `Merge ${tip.name} into ${task.branch}`;
    const built = await buildSyncCommit(repository, { base, head, tip: tip.commit, message });
    if (built.kind === 'conflict') throw conflict(task, workspace.path, tip, built.files);

    const advance = { from: head, to: built.commit };
    const plan = { ...advance, tip };
    store.syncs.setPlan(sync, plan);
    if (built.commit === head) return plan;
    if ((await advanceTask(collaborators, task, advance, run.progress)) === 'published')
      return plan;
  }
  throw new Refusal('target_busy', `${task.branch} kept moving while it was being synced.`, {
    next: 'Sync again when it is quieter.',
    command: `lazy sync ${task.code}`,
  });
}

/** The tip that the task would start from now. A parent's branch is never on a remote. */
async function findTip(
  { repository, configFile }: Collaborators,
  task: Task,
  { progress, signal }: JobRun,
): Promise<TargetTip> {
  const { target } = task;
  const remote =
    task.parent === null
      ? (configFile.require().remote.git_remote ?? (await detectRemote(repository)))
      : null;
  if (remote !== null) {
    progress({ kind: 'step', step: 'fetch', message: `Fetching ${target} from ${remote}` });
  }
  const { commit, source, notice } = await chooseStartPoint(repository, {
    ...{ target, remote, signal },
    opening: 'Using',
  }).catch((error: unknown) => {
    throw error instanceof Refusal && error.code === 'unknown_target' ? targetGone(task) : error;
  });
  if (notice !== null) progress({ kind: 'notice', message: notice });
  const name = source === 'remote' && remote !== null ? `${remote}/${target}` : target;
  return { commit, name, source };
}

async function record(
  { store, repository }: Collaborators,
  job: Job<'sync'>,
  { tip, from, to }: SyncPlan,
  run: JobRun,
): Promise<void> {
  const task = store.tasks.get(job.task);
  const state = from === to ? 'up_to_date' : 'merged';
  // A tip that the branch had already may be one merged by hand, or one older than the base.
  const isNewBase =
    state === 'merged' ||
    (task.base !== null &&
      task.base !== tip.commit &&
      (await repository.isAncestor(task.base, tip.commit)));
  const base = isNewBase ? { base: tip.commit, baseSource: tip.source } : {};
  const head = (await repository.branchTip(task.branch)) ?? to;
  const problem = CURED.includes(task.problem?.code ?? '') ? { problem: null } : {};
  await run.insist(() =>
    store.transaction(() => {
      store.syncs.settle(job.payload.sync, state);
      store.tasks.update(task.id, { head, ...base, ...problem });
    }),
  );
}

function refuse({ store }: Collaborators, job: Job<'sync'>, refusal: Refusal, run: JobRun): void {
  store.transaction(() => {
    store.syncs.settle(job.payload.sync, 'refused');
    const { status } = store.tasks.get(job.task);
    // After a restart nobody is there to be told, so the task has to say it.
    if (!run.isFollowed() && !ENDED.includes(status)) {
      store.tasks.update(job.task, { problem: refusal.toProblem() });
    }
  });
  run.refuse(refusal);
}

function conflict(task: Task, worktree: string, tip: TargetTip, files: RepoPath[]): Refusal {
  const message = `${task.code} conflicts with ${tip.name} in ${counted(files.length, 'file')}, so nothing was merged.`;
  const { begin, finish } = mergeByHand(worktree, tip.name);
  return new Refusal('merge_conflict', message, {
    next: `Read its diff, since git runs in the agent's files here. Then merge, resolve the conflicts, finish with "${finish}", and sync again.`,
    command: begin,
    files: files.slice(0, FILES_NAMED),
  });
}

function notStarted({ code }: Task): Refusal {
  return new Refusal('not_started', `${code} has no branch yet, so there is nothing to sync.`, {
    next: "Its first turn starts from its target's newest commit.",
    command: `lazy resume ${code}`,
  });
}
