import type { Call } from '../../shared/call';
import { taskLane } from '../../shared/jobs';
import type { Params } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { ENDED, restingStatus } from '../../shared/task-status';
import type { ConfigFile } from '../config/config-file';
import type { Repository } from '../git/repository';
import type { JobQueue } from '../jobs/queue';
import type { Environments } from '../runner/environments';
import type { Store } from '../store/store';
import type { Task, TaskFields } from '../store/task-table';
import { withdrawAgentDecisions } from './agent-decisions';
import { cleanUp } from './cleanup';
import type { WorkspaceOf } from './current-head';
import { findTaskTo } from './find-task';
import { awaitMoves, enqueueMove } from './release-subtasks';
import { planReopening, type Reopening } from './reopening';
import { requireFreeRequest } from './request-owner';
import { openRevertOf } from './reverted';
import { leaveDecidedContest } from './rivals';
import { parentOf, placeOf, requireParentBranch } from './tree';

export interface ReopenCollaborators {
  store: Store;
  queue: JobQueue;
  configFile: ConfigFile;
  repository: Repository;
  environments: Environments;
  workspaceOf: WorkspaceOf;
}

export async function reopenTask(
  collaborators: ReopenCollaborators,
  params: Params<'lazy/tasks/reopen'>,
  call: Call,
): Promise<Task> {
  const { store, queue } = collaborators;
  const { id } = findTaskTo(store, 'reopen', params.task);

  const { moved } = await queue.hold(taskLane(id), async () => {
    const task = checkReopen(store, params.task);
    // Starts from the same state whether or not clean-up, or an earlier reopen, got to its end.
    await cleanUp(collaborators, id, () => undefined);
    const plan = task.base === null ? null : await planReopening(collaborators, task);
    const restored = plan === null ? {} : await restoreWork(collaborators, task, plan, call);

    const reopened = store.transaction(() => {
      store.requests.claim(call);
      const given = params.reason?.trim();
      const reason = given ? `Reopened: ${given}` : 'Reopened';
      // The agent reads notes, and not the status history.
      if (given) store.notes.add(id, reason, call.actor);
      const fields = { ...restored, problem: null, finalNote: null, stopReason: null };
      store.tasks.transition(id, restingStatus(task), { actor: call.actor, reason }, fields);
      return putBack(collaborators, task, plan, call);
    });
    // The move waits for this lane, so it is awaited outside.
    return { moved: awaitMoves(collaborators, [reopened], call) };
  });
  await moved;
  return store.tasks.get(id);
}

/** Finds the task, and refuses unless it can be reopened now. */
export function checkReopen(store: Store, name: string): Task {
  const task = findTaskTo(store, 'reopen', name);
  requireSteadyParent(store, task);
  requireNoOpenRevert(store, task);
  if (task.pullRequest?.state === 'open') requireFreeRequest(store, task.pullRequest);
  return task;
}

/** A parent that has ended is no obstacle, since the task is then moved off it. */
function requireSteadyParent(store: Store, task: Task): void {
  const parent = parentOf(store, task);
  if (parent === null || task.base === null || ENDED.includes(parent.status)) return;
  requireParentBranch(parent, task);
}

/** Landing later, the revert would take the work out of the reopened task with its next sync. */
function requireNoOpenRevert(store: Store, task: Task): void {
  const reverter = openRevertOf(store, task);
  if (reverter === null) return;
  throw new Refusal('revert_open', `${reverter.code}, which reverts ${task.code}, is still open.`, {
    next: 'Accept or close it first.',
    command: `lazy show ${reverter.code}`,
  });
}

async function restoreWork(
  { configFile, workspaceOf }: ReopenCollaborators,
  task: Task,
  { head, base }: Reopening,
  { progress }: Call,
): Promise<Partial<TaskFields>> {
  const { include } = configFile.require().worktree;
  progress({ kind: 'step', step: 'worktree', message: 'Restoring the branch and worktree' });
  const workspace = workspaceOf(task);
  await workspace.restoreBranch(head);
  const { filled } = await workspace.create({ startPoint: null, include, progress });
  await filled;
  const fields = { head: await workspace.head(), behind: null };
  return base === null ? fields : { ...fields, base, baseSource: 'local' };
}

/** Gives the task its place in the tree again. Call it in the transaction that reopens it. */
function putBack(
  collaborators: ReopenCollaborators,
  task: Task,
  plan: Reopening | null,
  { actor }: Call,
): Task {
  const { store, queue } = collaborators;
  const { id } = task;
  store.tasks.moveUnder(id, plan?.place ?? placeOf(store, task));
  withdrawAgentDecisions(store, id);
  leaveDecidedContest(store, task);
  for (const base of plan?.formerBases ?? []) store.moves.addFormerBase(id, base);
  const placed = store.tasks.get(id);
  // Its parent may have ended or been moved meanwhile.
  if (plan !== null && placed.parent !== null) enqueueMove(collaborators, placed, null, actor);
  queue.enqueue({ kind: 'survey', task: id, lane: taskLane(id), payload: {}, actor });
  // Its steps that only a complete task needs are dropped.
  queue.hurry(id, 'follow_through');
  return placed;
}
