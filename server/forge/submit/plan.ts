import type { CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { hasBegun } from '../../../shared/task-status';
import type { Log } from '../../home/log';
import type { JobQueue } from '../../jobs/queue';
import { midMerge } from '../../merge/accept/gates';
import { beingMoved } from '../../merge/accept/tree-gates';
import { wasMovedFrom } from '../../merge/trees/left-behind';
import { branchRange, changesIn } from '../../review/diff/change-list';
import type { PatternCollaborators } from '../../review/patterns/maintained';
import type { Task } from '../../store/task-table';
import { unfinishedMerge } from '../../tasks/end-merge';
import { findTaskTo } from '../../tasks/find-task';
import { pendingMergeProblem } from '../../tasks/pending-merge';
import type { TextCollaborators } from '../description/task-text';
import type { ForgeConnection, Forges } from '../forges';
import { isApprovedHead } from '../push/approved-head';
import { notTakenIn } from '../push/push-problems';
import { remoteTip } from '../push/remote-tip';
import { isOwnTip } from '../push/send-head';
import { targetMissing } from '../stack/target-missing';
import { submitWarnings } from './warnings';

export type SubmitCollaborators = PatternCollaborators &
  TextCollaborators & { queue: JobQueue; forges: Forges; log: Log };

/** A first push that nothing stands in the way of. */
export interface Opening {
  head: CommitId;
  /** The forge's tips of the task's branch, if it has one, and of its target. */
  tip: CommitId | null;
  targetTip: CommitId;
  warnings: string[];
}

export async function requireForge(forges: Forges, signal: AbortSignal): Promise<ForgeConnection> {
  const connection = await forges.connect(signal);
  if (connection !== null) return connection;
  throw new Refusal(
    'no_forge',
    'This project is connected to no forge: remote.driver is "local".',
    {
      next: 'Set it to github, gitlab or gitea. Or land the task here, with "lazy accept".',
      command: 'lazy config set remote.driver github',
    },
  );
}

/** Refuses for what needs no forge to see. */
export async function requireSubmittable(
  collaborators: SubmitCollaborators,
  name: string,
): Promise<Task> {
  const { store, workspaceOf } = collaborators;
  const task = findTaskTo(store, 'submit', name);
  if (!hasBegun(task)) throw nothingToSend(task);
  await unfinishedMerge(collaborators, task);
  const problem =
    pendingMergeProblem(store, task) ?? (store.moves.isMoving(task.id) ? beingMoved(task) : null);
  if (problem !== null) throw Refusal.from(problem);
  const workspace = workspaceOf(task);
  if (await workspace.isMidMerge()) throw Refusal.from(midMerge(task, workspace.path, []));
  return task;
}

/** Checks a task that has no open request against the forge, and changes nothing there. */
export async function planOpening(
  collaborators: SubmitCollaborators,
  connection: ForgeConnection,
  task: Task,
  signal: AbortSignal,
): Promise<Opening> {
  const { repository } = collaborators;
  const { remote } = connection;
  const range = await branchRange(collaborators, task);
  const changes = range === null ? [] : await changesIn(repository, range);
  if (range === null || changes.length === 0) throw nothingToSend(task);
  const { from: base, to: head } = range;

  const [tip, targetTip] = await Promise.all([
    remoteTip(repository, { remote, branch: task.branch, signal }),
    remoteTip(repository, { remote, branch: task.target, signal }),
  ]);
  if (targetTip === null) throw targetMissing(task, remote);
  if (await repository.isAncestor(head, targetTip)) throw nothingToSend(task);
  if (!(await isApprovedHead(collaborators, task, { head, remote }))) {
    throw new Refusal('head_moved', `${task.code} got a new commit while it was being checked.`, {
      next: 'Submit it again.',
      command: `lazy submit ${task.code}`,
    });
  }
  if (tip !== null) await requireOwnBranch(collaborators, task, { base, head, tip });
  const warnings = await submitWarnings(repository, task, { base, targetTip });
  return { head, tip, targetTip, warnings };
}

async function requireOwnBranch(
  collaborators: SubmitCollaborators,
  task: Task,
  { base, head, tip }: Record<'base' | 'head' | 'tip', CommitId>,
): Promise<void> {
  const { store, repository } = collaborators;
  if (isOwnTip(store, task, tip) || (await repository.isAncestor(tip, head))) return;
  if (await wasMovedFrom(collaborators, task, tip)) return;
  const shared = await repository.mergeBase(tip, head);
  const hasTaskWork = shared !== null && !(await repository.isAncestor(shared, base));
  if (hasTaskWork) throw notTakenIn(task, task.branch);
  const copy = `${task.code.slice(0, 61)}-2`;
  const message = `The forge already has a branch ${task.branch}, with someone else's commits.`;
  throw new Refusal('branch_taken', message, {
    next: 'Rename or delete that branch there. Or copy the work to a task with another code, and submit that.',
    command: `git branch ${copy} ${shellQuote(task.branch)} && lazy link ${copy}`,
  });
}

function nothingToSend({ code, target }: Task): Refusal {
  return new Refusal('nothing_to_submit', `${code} has no committed change that ${target} lacks.`, {
    next: 'Commit what is in its worktree, send it feedback, or close it.',
    command: `lazy show ${code}`,
  });
}
