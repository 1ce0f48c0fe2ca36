import { type Actor, SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { memberOrBuilder } from '../../../shared/member-name';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { ProtectedFile, RestoredFile } from '../../../shared/protocol/protected';
import { ENDED, RESTING, restingStatus } from '../../../shared/task-status';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import type { PatternCollaborators } from '../patterns/maintained';
import { assessBranch, type Assessed, standingsOf } from './assess';

const PAGE_SIZE = 200;
const RESTORED_LISTED = 1000;

/** Every violation of the whole branch, decided or not. */
export async function protectedFilesOf(
  collaborators: PatternCollaborators,
  task: Task,
): Promise<ProtectedFile[]> {
  return describeFiles(collaborators.store, task.id, await assessBranch(collaborators, task));
}

/** Also brings the task's count of undecided files up to date, and its status if it rests. */
export async function refreshProtected(
  collaborators: PatternCollaborators,
  task: Task,
): Promise<ProtectedFile[]> {
  const assessed = await assessBranch(collaborators, task);
  return settleTask(collaborators.store, task.id, assessed, SYSTEM);
}

/** The files that lazy has restored on the branch, each with the latest commit that did so. */
export function restoredFilesOf(store: Store, task: TaskId): RestoredFile[] {
  const landed = store.protectedFiles.restores(task).filter(({ state }) => state === 'landed');
  const commits = new Map(landed.flatMap(({ files, to }) => files.map((path) => [path, to])));
  return [...commits].map(([path, commit]) => ({ path, commit }));
}

export async function listProtected(
  collaborators: PatternCollaborators,
  params: Params<'lazy/protected/list'>,
): Promise<Result<'lazy/protected/list'>> {
  const { store } = collaborators;
  const task = findTask(store, params.task);
  // An edit of lazy.toml or a commit by hand changes the list without any event.
  const assessed = await assessBranch(collaborators, task);
  const files = settleTask(store, task.id, assessed, SYSTEM);
  const start = Number(params.cursor ?? 0);
  const end = start + PAGE_SIZE;
  return {
    items: files.slice(start, end),
    next: end < files.length ? String(end) : null,
    head: assessed[0]?.range.to ?? store.tasks.get(task.id).head,
    restored: restoredFilesOf(store, task.id).slice(-RESTORED_LISTED),
  };
}

export function settleTask(
  store: Store,
  id: TaskId,
  assessed: readonly Assessed[],
  actor: Actor,
): ProtectedFile[] {
  return store.transaction(() => {
    const files = describeFiles(store, id, assessed);
    const undecidedFiles = files.filter(({ decision }) => decision === null).length;
    const task = store.tasks.get(id);
    if (ENDED.includes(task.status)) return files;
    if (task.undecidedFiles !== undecidedFiles) store.tasks.update(id, { undecidedFiles });

    const status = restingStatus({ ...task, undecidedFiles });
    const changesSides = (status === 'conflict') !== (task.status === 'conflict');
    if (changesSides && RESTING.includes(task.status) && RESTING.includes(status)) {
      const subject = undecidedFiles > 0 ? 'A protected file' : 'No protected file';
      store.tasks.transition(id, status, { actor, reason: `${subject} awaits a decision` });
    }
    return files;
  });
}

function describeFiles(store: Store, task: TaskId, assessed: readonly Assessed[]): ProtectedFile[] {
  const standingOf = standingsOf(store, task);
  return assessed.map((file) => {
    const { path, oldPath, newBlob: blob } = file.change;
    const { decision, decidedBy, justification, nudgedTurn } = standingOf(file);
    const nudged = nudgedTurn !== null;
    const member = decision === null ? null : memberOrBuilder(decidedBy);
    return {
      ...{ path, oldPath, violation: file.kind, blob, decision, justification, nudged },
      ...(member !== null && { decidedBy: member }),
    };
  });
}
