import type { Call } from '../../../shared/call';
import type { CommitId } from '../../../shared/ids';
import { counted } from '../../../shared/plain-text';
import type { Params } from '../../../shared/protocol/methods';
import { type Problem, problemOf, Refusal, type Remedy } from '../../../shared/refusal';
import { needsPerson } from '../../../shared/task-status';
import { protectedFilesOf } from '../../review/protected/protected-files';
import type { Task } from '../../store/task-table';
import { abandonTask } from '../../tasks/abandon';
import { withCurrentHead } from '../../tasks/current-head';
import { findTaskTo } from '../../tasks/find-task';
import { type ReopenCollaborators, reopenTask } from '../../tasks/reopen';
import { openRevertOf } from '../../tasks/reverted';
import { FILES_NAMED } from '../../tasks/uncommitted';
import { acceptTask } from '../accept/accept';
import { requirePassphrase } from '../protection/gate';
import { revertCommand } from '../protection/repeat-command';
import { requestSync } from '../sync/request-sync';
import { offerToReopen, planRevert, type RevertPlan } from './plan-revert';
import { isUntouched, makeRevertTask } from './revert-task';

type Collaborators = ReopenCollaborators &
  Parameters<typeof acceptTask>[0] &
  Parameters<typeof abandonTask>[0] &
  Parameters<typeof requirePassphrase>[0] &
  Parameters<typeof requestSync>[0];

type RevertParams = Params<'lazy/tasks/revert'>;

export interface Reverted {
  task: Task;
  revert: Task;
  /** Null while the revert's agent resolves conflicts. */
  commit: CommitId | null;
  pending: Problem[];
  offer: Remedy | null;
}

/** Takes an accept back by accepting its inverse, as a task of its own. */
export async function revertTask(
  collaborators: Collaborators,
  params: RevertParams,
  call: Call,
): Promise<Reverted> {
  const { store } = collaborators;
  const task = findTaskTo(store, 'revert', params.task);
  const plan = await planRevert(collaborators, task, call.actor);
  const open = openRevertOf(store, task);
  // Only the accept or the sync claims the request, since up to there a repeat goes on from here.
  const quiet = { ...call, request: null };

  if (open !== null) await requireUntouched(collaborators, open, plan);
  if (plan.conflicts.length > 0) {
    if (!params.resolve) throw conflict(task, plan);
    const { code, id } = open ?? (await makeRevertTask(collaborators, task, plan, quiet));
    await requestSync(collaborators, { task: code }, call);
    return { task, revert: store.tasks.get(id), commit: null, pending: [], offer: null };
  }

  const landing = { target: plan.place.target, code: task.code };
  const command = revertCommand(task.code, params);
  await requirePassphrase(collaborators, landing, params.passphrase, call.actor, command);
  const reverter = open ?? (await makeRevertTask(collaborators, task, plan, quiet));
  const landed = await land(collaborators, { task, reverter, plan }, params, call).catch(
    async (error: unknown) => {
      const isToSubmit = problemOf(error).code === 'forge_protected';
      const stays =
        open !== null || isToSubmit || params.resolve || !needsPerson(store.tasks.get(reverter.id));
      throw stays ? error : await withdraw(collaborators, task, reverter, problemOf(error), quiet);
    },
  );

  const result = { ...landed, task, revert: landed.task, offer: offerToReopen(task) };
  if (!params.reopen) return result;
  try {
    const reopening = { task: task.code, reason: params.reason };
    return { ...result, task: await reopenTask(collaborators, reopening, quiet), offer: null };
  } catch (error) {
    // The revert has landed, which a refusal would hide.
    return { ...result, pending: [...result.pending, problemOf(error)] };
  }
}

async function land(
  collaborators: Collaborators,
  { task, reverter, plan }: { task: Task; reverter: Task; plan: RevertPlan },
  { reason, passphrase }: RevertParams,
  call: Call,
): ReturnType<typeof acceptTask> {
  // No agent wrote any of it, and the person has asked for exactly this change.
  const files = await protectedFilesOf(collaborators, reverter);
  const why = reason?.trim() ? `\n\nReason: ${reason}` : '';
  const params = {
    ...{ task: reverter.code, head: reverter.head ?? undefined, reason, passphrase },
    commitMessage: `${reverter.goal}\n\nThis reverts commit ${plan.squash}, which landed ${task.code}.${why}`,
    appendReason: false,
    approveFiles: files.filter(({ decision }) => decision === null).map(({ path }) => path),
    allowQueuedComments: false,
    allowReviewIssues: false,
    allowCiIssues: false,
  };
  return acceptTask(collaborators, params, call);
}

/** What an agent or a person has added to a revert is reviewed and accepted like any work. */
async function requireUntouched(
  collaborators: Collaborators,
  open: Task,
  { accept }: RevertPlan,
): Promise<void> {
  const current = await withCurrentHead(collaborators, open);
  if (needsPerson(current) && isUntouched(collaborators.store, current, accept.id)) return;
  throw new Refusal('revert_open', `${open.code} is this revert, and it is ${current.status}.`, {
    next: needsPerson(current)
      ? `Review it, then land it with "lazy accept ${open.code}", or close it.`
      : 'Wait for it.',
    command: `lazy ${needsPerson(current) ? 'diff' : 'wait'} ${open.code}`,
  });
}

/** Closes the task of a revert that was refused, and gives the refusal a remedy that holds without it. */
async function withdraw(
  collaborators: Collaborators,
  task: Task,
  reverter: Task,
  { code, message, remedy }: Problem,
  call: Call,
): Promise<Refusal> {
  const closing = { task: reverter.code, reason: message, allowDirty: true };
  await abandonTask(collaborators, 'close', closing, call);
  if (!remedy.command?.includes(` ${reverter.code}`)) return new Refusal(code, message, remedy);
  return new Refusal(code, message, {
    next: `Nothing was reverted. With --resolve, ${reverter.code} stays open, so that its agent can put this right.`,
    ...withResolve(task, 'Keep the revert as a task'),
    files: remedy.files,
  });
}

function conflict(task: Task, { place, conflicts }: RevertPlan): Refusal {
  const message = `Reverting ${task.code} conflicts with later work on ${place.target} in ${counted(conflicts.length, 'file')}, so nothing was changed.`;
  return new Refusal('merge_conflict', message, {
    next: 'With --resolve an agent resolves the conflicts in a task, which you review and accept.',
    ...withResolve(task, 'Have an agent resolve the conflicts'),
    files: conflicts.slice(0, FILES_NAMED),
  });
}

function withResolve({ code }: Task, title: string): Pick<Remedy, 'command' | 'action'> {
  return {
    command: `lazy revert ${code} --resolve`,
    action: { title, method: 'lazy/tasks/revert', params: { task: code, resolve: true } },
  };
}
