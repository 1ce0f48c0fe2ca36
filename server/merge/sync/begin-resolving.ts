import type { MergeConflict } from '../../../shared/merge-conflict';
import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { keepCommit } from '../../git/keep-commit';
import type { JobQueue } from '../../jobs/queue';
import { isAutomatic, type Sync, type SyncPlan } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { postMessage } from '../../tasks/messages/post';
import { payerFor } from '../../tasks/payer';
import { filesOf, syncSubject } from '../../tasks/pending-merge';
import { explainOverwrite, FILES_NAMED } from '../../tasks/uncommitted';
import { enqueueTurn } from '../../turns/enqueue-turn';
import { planTurn } from '../../turns/turn-plan';
import type { Meter } from '../../usage/limits/meter';
import type { Payers } from '../../usage/payers/payers';
import { syncRemedy } from './merge-by-hand';
import { timing, turnFacts, whyNoTurn } from './sync-rules';
import type { TaskBranchCollaborators } from '../task-branch';

export interface SyncCollaborators extends TaskBranchCollaborators {
  queue: JobQueue;
  payers: Payers;
  meter: Meter;
}

/**
 * Stores a merge that has conflicts, with the turn that is to resolve them. The turn writes the
 * files. Does nothing if a person has got to the task first.
 */
export async function beginResolving(
  collaborators: SyncCollaborators,
  task: Task,
  sync: Sync,
  plan: SyncPlan,
  files: MergeConflict[],
): Promise<void> {
  const { store, repository, environments, workspaceOf } = collaborators;
  requireLeave(collaborators, sync, plan, files);
  planTurn(collaborators, task, payerFor(store, task.id, sync.actor));
  const merge = filesOf({ plan, conflict: { files, uncommitted: [], finalNote: null } });
  const uncommitted = await environments
    .whilePaused(task.id, () => workspaceOf(task).requireRoomFor(merge))
    .catch((error: unknown) => explainOverwrite(task.code, error));
  await keepCommit(repository, task.id, plan.to);

  if (store.syncs.get(sync.id).state !== 'pending' || timing(store, sync) !== 'now') return;
  requireLeave(collaborators, sync, plan, files);
  store.transaction(() => {
    const { finalNote } = store.tasks.get(task.id);
    store.syncs.beginResolving(sync.id, plan, { files, uncommitted, finalNote });
    sendToAgent(collaborators, sync, sync.request.thenUnblock ? 'unblock' : 'sync');
  });
}

/** A turn that has been asked for already is told of whatever this one would be. */
export function sendToAgent(
  collaborators: SyncCollaborators,
  { task: id, actor }: Sync,
  errand: 'sync' | 'unblock',
): void {
  const { store, queue } = collaborators;
  if (queue.has(id, 'turn')) return;
  const name = store.syncs.unfinishedMerge(id)?.plan.tip.name;
  const reason = name === undefined ? undefined : `Resolving conflicts with ${name}`;
  enqueueTurn(collaborators, store.tasks.get(id), errand, { actor, reason });
}

/** Refuses an automatic sync that may not start a turn. */
function requireLeave(
  collaborators: SyncCollaborators,
  sync: Sync,
  { tip }: SyncPlan,
  conflicts: MergeConflict[],
): void {
  const { store, configFile, meter } = collaborators;
  if (!isAutomatic(sync)) return;
  const task = store.tasks.get(sync.task);
  // Such a turn would only take the task out of the review queue, and then wait.
  const isSpent = meter.spentBudget(task.id) !== null;
  const why =
    whyNoTurn(turnFacts(store, task, configFile.read().config.daemon)) ??
    (isSpent ? { reason: 'a token budget is spent', isCapped: false } : null);
  if (why === null) return;

  const fact = `${task.code} conflicts with ${tip.name} in ${counted(conflicts.length, 'file')}.`;
  const files = conflicts.slice(0, FILES_NAMED).map(({ path }) => path);
  const problem = {
    code: 'merge_conflict',
    message: `${fact} lazy started no turn for that, because ${why.reason}.`,
    remedy: { ...syncRemedy(task), files },
  };
  if (why.isCapped) {
    const title = `${task.code} keeps conflicting with ${tip.name}`;
    postMessage(collaborators, { task: task.id, subject: syncSubject(task.id), title, problem });
  }
  throw Refusal.from(problem);
}
