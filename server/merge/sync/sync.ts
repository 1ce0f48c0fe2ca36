import type { CommitId } from '../../../shared/ids';
import { problemOf, Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import { buildSyncCommit } from '../../git/sync-commit';
import type { JobRun } from '../../jobs/queue';
import { carryTicks } from '../../review/drafts/carry-ticks';
import type { Job } from '../../store/job-table';
import { isAutomatic, type Sync, type SyncPlan, type TargetTip } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { unfinishedMerge } from '../../tasks/end-merge';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { syncSubject } from '../../tasks/pending-merge';
import { aheadOfTarget, isAheadOfTarget } from '../ahead-of-target';
import { beginResolving, sendToAgent, type SyncCollaborators } from './begin-resolving';
import { midMerge } from '../accept/gates';
import { isCurable, timing } from './sync-rules';
import { findIncoming } from './sync-sources';
import { advanceTask, recoverTask, refreshReview } from '../task-branch';

/** How often the merge is built again because a person committed to the branch meanwhile. */
const REBUILDS = 3;

/** `later` leaves the sync as it is: waiting for its task to be free, or for its turn. */
type Outcome = SyncPlan | Refusal | 'skipped' | 'later';

/** The sync job. For each of its merges, moving the task's branch is the commit point. */
export async function syncJob(
  collaborators: SyncCollaborators,
  job: Job<'sync'>,
  run: JobRun,
): Promise<void> {
  const { store } = collaborators;
  const next = (): Sync | undefined =>
    store.syncs.pending(job.task).find(({ id }) => id <= job.payload.sync);
  for (let sync = next(); sync !== undefined; sync = next()) {
    const outcome = await attempt(collaborators, store.tasks.get(job.task), sync, run);
    if (outcome === 'later') return;
    if (outcome === 'skipped') store.syncs.settle(sync.id, 'skipped');
    else if (outcome instanceof Refusal) refuse(collaborators, job, sync, outcome, run);
    else await record(collaborators, sync, outcome, run);
  }
  if (store.syncs.get(job.payload.sync).state !== 'skipped') {
    await refreshReview(collaborators, job.task);
  }
}

async function attempt(
  collaborators: SyncCollaborators,
  task: Task,
  sync: Sync,
  run: JobRun,
): Promise<Outcome> {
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
    const { plan } = collaborators.store.syncs.get(sync.id);
    const tip = await collaborators.repository.branchTip(task.branch);
    return plan !== null && plan.to === tip ? plan : Refusal.from(problemOf(error));
  }
}

/** Also undoes whatever a merge that was cut short left in the worktree. */
async function landedPlan(
  collaborators: SyncCollaborators,
  task: Task,
  sync: Sync,
  { progress }: JobRun,
): Promise<SyncPlan | null> {
  const { plan } = collaborators.store.syncs.get(sync.id);
  if (plan === null || plan.from === plan.to) return plan;
  const advance = { from: plan.from, to: plan.to };
  return (await recoverTask(collaborators, task, advance, progress)) === 'landed' ? plan : null;
}

async function merge(
  collaborators: SyncCollaborators,
  { id }: Task,
  sync: Sync,
  run: JobRun,
): Promise<Outcome> {
  const { store, repository, workspaceOf } = collaborators;
  const isMidMerge = (await unfinishedMerge(collaborators, store.tasks.get(id))) !== null;
  const task = store.tasks.get(id);
  const heldBack = (): Outcome | null => {
    if (store.syncs.get(sync.id).state === 'skipped') return 'skipped';
    const when = timing(store, sync);
    if (typeof when === 'string') return when === 'now' ? null : when;
    return isAutomatic(sync) ? 'skipped' : Refusal.from(when);
  };
  // An accept that came after a person's sync waits for it, and lands the head that it was given.
  const isOvertaken =
    task.status === 'merging' && !isAutomatic(sync) && sync.request.source === 'target';
  const atFirst = isOvertaken ? null : heldBack();
  if (atFirst !== null) return atFirst;
  if (isMidMerge) {
    sendToAgent(collaborators, sync, 'sync');
    return 'later';
  }
  const workspace = workspaceOf(task);
  if (await workspace.isMidMerge()) throw Refusal.from(midMerge(task, workspace.path, []));
  const tip = await findIncoming(collaborators, task, sync, run);
  if (tip === null) return 'skipped';
  if (sync.request.source === 'target') store.syncs.setSeenTip(id, tip.commit);

  for (let rebuilds = 0; rebuilds <= REBUILDS; rebuilds += 1) {
    run.progress({ kind: 'step', step: 'merge', message: `Merging ${tip.name} into ${task.code}` });
    const head = await workspace.branchHead();
    await noticeHandCommits(collaborators, id, head);
    if (
      sync.request.source === 'target' &&
      (await isAheadOfTarget(collaborators, task, head, tip))
    ) {
      // An accept would bring a base from the remote along, although the remote has dropped it.
      store.tasks.update(id, { baseSource: 'local' });
      if (isAutomatic(sync)) return 'skipped';
      throw aheadOfTarget(task, tip);
    }
    const built = await buildSyncCommit(repository, {
      base: await baseFor(collaborators, task, sync, head, tip),
      ...{ head, tip: tip.commit, message: `Merge ${tip.name} into ${task.branch}` },
    });
    const advance = { from: head, to: built.commit };
    const plan = { ...advance, tip };
    if (built.conflicts !== null) {
      await beginResolving(collaborators, task, sync, plan, built.conflicts);
      return store.syncs.get(sync.id).state === 'resolving' ? 'later' : (heldBack() ?? 'later');
    }
    // A person may have got to the task meanwhile, and only their own sync goes on regardless.
    const byNow = isAutomatic(sync) ? heldBack() : null;
    if (byNow !== null) return byNow;
    store.syncs.setPlan(sync.id, plan);
    if (built.commit === head) return plan;
    if ((await advanceTask(collaborators, task, advance, run.progress)) === 'published')
      return plan;
  }
  throw new Refusal('target_busy', `${task.branch} kept moving while it was being synced.`, {
    next: 'Sync again when it is quieter.',
    command: `lazy sync ${task.code}`,
  });
}

/** The target is merged on the task's base, and a copy of the task's branch as git would. */
async function baseFor(
  { repository }: SyncCollaborators,
  task: Task,
  { request }: Sync,
  head: CommitId,
  tip: TargetTip,
): Promise<CommitId> {
  const base =
    request.source === 'target' ? task.base : await repository.mergeBase(head, tip.commit);
  if (base === null) {
    throw new Refusal('unrelated_branch', `${tip.name} shares no history with ${task.code}.`, {
      next: 'It is not a copy of this task. Rename or delete that branch, then sync again.',
    });
  }
  return base;
}

async function record(
  collaborators: SyncCollaborators,
  sync: Sync,
  { tip, from, to }: SyncPlan,
  run: JobRun,
): Promise<void> {
  const { store, repository, log } = collaborators;
  const task = store.tasks.get(sync.task);
  const state = from === to ? 'up_to_date' : 'merged';
  const isTarget = sync.request.source === 'target';
  const before = task.base ?? tip.commit;
  // A tip that the branch had already may be one merged by hand, or one older than the base.
  const isNewBase =
    isTarget &&
    (state === 'merged' ||
      (before !== tip.commit && (await repository.isAncestor(before, tip.commit))));
  if (isTarget && state === 'merged') {
    await carryTicks(
      collaborators,
      task,
      { from: before, to: from },
      { from: tip.commit, to },
    ).catch(
      // The merge stands, and a file that lost its tick is only read again.
      (error: unknown) => log.error(`The ticks on ${task.code} could not be kept`, error),
    );
  }
  const head = (await repository.branchTip(task.branch)) ?? to;
  await run.insist(() =>
    store.transaction(() => {
      store.syncs.settle(sync.id, state);
      const now = store.tasks.update(task.id, {
        head,
        // Whatever follows the merge is a person's.
        recordedHead: state === 'merged' ? to : undefined,
        ...(isNewBase && { base: tip.commit, baseSource: tip.source }),
        ...(isTarget && { behind: 0 }),
        ...(isTarget && isCurable(store.tasks.get(task.id).problem) && { problem: null }),
      });
      if (isTarget) store.messages.resolve(syncSubject(task.id));
      if (sync.request.thenUnblock && timing(store, sync) === 'now') {
        if (store.feedback.queued(now.id).length > 0) sendToAgent(collaborators, sync, 'unblock');
      }
    }),
  );
}

function refuse(
  { store }: SyncCollaborators,
  job: Job<'sync'>,
  sync: Sync,
  refusal: Refusal,
  run: JobRun,
): void {
  const isTold = !isAutomatic(sync) && run.isFollowed();
  store.transaction(() => {
    store.syncs.settle(sync.id, 'refused');
    const { status, problem } = store.tasks.get(sync.task);
    if (!isAutomatic(sync)) store.syncs.skipPending(sync.task, ({ id }) => id <= job.payload.sync);
    // With nobody there to be told, the task has to say it, unless it has worse to say.
    if (!isTold && !ENDED.includes(status) && status !== 'merging' && isCurable(problem)) {
      store.tasks.update(sync.task, { problem: refusal.toProblem() });
    }
  });
  if (!isAutomatic(sync)) run.refuse(refusal);
}
