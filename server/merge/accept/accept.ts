import type { Actor, Call } from '../../../shared/call';
import type { BranchName, CommitId } from '../../../shared/ids';
import type { ReportProgress } from '../../../shared/progress';
import type { Params } from '../../../shared/protocol/methods';
import { type Problem, Refusal } from '../../../shared/refusal';
import type { Task } from '../../store/task-table';
import { findTask, findTaskTo } from '../../tasks/find-task';
import { memberIdentity } from '../../tasks/member-identity';
import {
  approveFiles,
  clearGates,
  type Intent,
  type IntentCollaborators,
  retargeted,
  storeIntent,
} from './accept-intent';
import { requireUnaccepted } from './accepted-already';
import { awaitFollowThrough } from '../follow-through/pending';
import { requestToMerge } from './forge-gates';
import { queuedAhead, removedFromQueue, reportPlace } from './merge-queue';
import { beginSquash } from './plan-squash';
import { type ProtectionCollaborators, requirePassphrase } from '../protection/gate';
import { acceptCommand } from '../protection/repeat-command';
import { squashMessage } from './squash-message';
import { noticeLanded } from '../recovery/zombies';

export type AcceptCollaborators = IntentCollaborators & ProtectionCollaborators;
type AcceptParams = Params<'lazy/merge/accept'>;

export interface Accepted {
  task: Task;
  commit: CommitId;
  pending: Problem[];
}

/** Checks the gates, stores the intent, and follows the job that lands it. */
export async function acceptTask(
  collaborators: AcceptCollaborators,
  params: AcceptParams & { target?: BranchName },
  call: Call,
): Promise<Accepted> {
  const { store } = collaborators;
  requireUnaccepted(store, findTask(store, params.task));
  const task = findTaskTo(store, 'accept', params.task);
  if (params.target !== undefined && params.target !== task.target) throw retargeted(task);
  const { actor } = call;
  const dropSquash = squashAhead(collaborators, task, params, actor);
  let intent: Intent | null = null;
  let takeBack = (): Promise<void> => Promise.resolve();
  try {
    // Before any approval is recorded, since a refusal changes nothing.
    const cleared = await clearGates(collaborators, task, params, call);
    const command = acceptCommand([task.code], params);
    await requirePassphrase(collaborators, task, params.passphrase, actor, command);
    takeBack = await approveFiles(collaborators, task.id, cleared.head, params.approveFiles, actor);
    intent = storeIntent(collaborators, cleared, params, call);
    return await followAlone(collaborators, intent, call);
  } catch (error) {
    // Another's accept takes the branch and the worktree away from under these gates.
    if (intent === null) requireUnaccepted(store, task);
    if (!['merging', 'complete'].includes(store.tasks.get(task.id).status)) await takeBack();
    return await followAlone(collaborators, await ifLanded(collaborators, task, error, call), call);
  } finally {
    dropSquash();
  }
}

/** Rethrows `error`, unless it means that the work is on the target already and only needs recording. */
export async function ifLanded(
  collaborators: AcceptCollaborators,
  task: Task,
  error: unknown,
  { actor }: Call,
): Promise<Intent> {
  const mayHaveLanded = error instanceof Refusal && error.code === 'no_changes';
  const intent = mayHaveLanded ? await noticeLanded(collaborators, task, actor) : null;
  if (intent === null) throw error;
  return intent;
}

/** Call it right after the intent's transaction. `afterwards` gets follow-through's progress. */
export async function followAccept(
  { store, queue }: AcceptCollaborators,
  { accept, job }: Intent,
  call: Call,
  afterwards: ReportProgress = call.progress,
): Promise<Accepted> {
  const { id, code } = store.tasks.get(store.accepts.get(accept).task);
  await queue.follow(job, call).catch((error: unknown) => {
    throw error instanceof Refusal && error.code === 'cancelled' ? removedFromQueue(code) : error;
  });
  const pending = await awaitFollowThrough({ store, queue }, accept, {
    ...call,
    progress: afterwards,
  });
  const commit = store.accepts.get(accept).squash;
  if (commit === null) throw new Error(`${code} was accepted without a commit.`);
  return { task: store.tasks.get(id), commit, pending };
}

async function followAlone(
  collaborators: AcceptCollaborators,
  intent: Intent,
  call: Call,
): Promise<Accepted> {
  const stopReporting = reportPlace(collaborators.store, [intent.accept], call.progress);
  return followAccept(collaborators, intent, call).finally(stopReporting);
}

/** Of no use behind other accepts, since each of them moves the target. */
function squashAhead(
  collaborators: AcceptCollaborators,
  task: Task,
  params: AcceptParams,
  actor: Actor,
): () => void {
  const { store, configFile } = collaborators;
  const template = configFile.read().config.git.commit_template;
  const message = squashMessage(task, params, template, memberIdentity(store, actor));
  const { head } = task;
  const isOfNoUse =
    requestToMerge(configFile, task) !== null || queuedAhead(store, task.target, null).length > 0;
  if (head === null || isOfNoUse) return () => undefined;
  return beginSquash(collaborators, task, { head, message, actor });
}
