import { type Actor, type Call, isModel } from '../../shared/call';
import type { RepoPath } from '../../shared/ids';
import { READING_JOBS } from '../../shared/jobs';
import { counted } from '../../shared/plain-text';
import type { Params } from '../../shared/protocol/methods';
import type { AbortedMerge } from '../../shared/protocol/sync';
import { Refusal } from '../../shared/refusal';
import { hasBegun } from '../../shared/task-status';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { releaseDependents } from './after';
import { enqueueCleanup } from './cleanup';
import { enqueueClose } from './close-request';
import { withCurrentHead } from './current-head';
import { abortMerge, type MergeCollaborators, uncommittedBesideMerge } from './end-merge';
import { findTaskTo } from './find-task';
import { syncSubject } from './pending-merge';
import { awaitMoves, releaseSubtasks } from './release-subtasks';
import { passToRival } from './rivals';
import { endTurn } from './stop';
import { openSubtasksProblem } from './tree';
import { FILES_NAMED } from './uncommitted';

interface Abandoned {
  task: Task;
  keptFiles: RepoPath[];
  abortedMerge: AbortedMerge | null;
}

const PAST = { reject: 'Rejected', close: 'Closed' } as const;

/** `alongside` runs in the transaction that ends the task, which stays open if it throws. */
export async function abandonTask(
  collaborators: MergeCollaborators,
  verb: keyof typeof PAST,
  params: Params<'lazy/tasks/close'>,
  call: Call,
  alongside?: (task: Task) => void,
): Promise<Abandoned> {
  const { store, queue } = collaborators;
  const checked = await checkAbandon(collaborators, verb, params, call.actor);
  const found = checked.task;
  let { files } = checked;

  const reason = params.reason?.trim() ? `${PAST[verb]}: ${params.reason}` : PAST[verb];
  if (store.tasks.get(found.id).status === 'working' || queue.has(found.id, 'turn')) {
    await endTurn(collaborators, found.id, reason, call);
    files = await uncommittedBesideMerge(collaborators, found);
  }
  const isMidMerge = (): boolean => store.syncs.unfinishedMerge(found.id) !== null;
  const abortedMerge = isMidMerge() ? await abortMerge(collaborators, found, call.progress) : null;
  await withCurrentHead(collaborators, store.tasks.get(found.id));

  // Another client, or a sync, may have started a turn meanwhile, so look again.
  const task = findTaskToEnd(store, verb, found.code);
  if (queue.has(task.id, 'turn') || isMidMerge()) {
    const later = await abandonTask(collaborators, verb, params, call, alongside);
    return { ...later, abortedMerge: later.abortedMerge ?? abortedMerge };
  }
  const moving = store.transaction(() => {
    store.requests.claim(call);
    alongside?.(task);
    const cleared = { problem: null, progress: null, stopReason: null };
    store.tasks.transition(task.id, 'abandoned', { actor: call.actor, reason }, cleared);
    store.messages.resolve(syncSubject(task.id));
    passToRival(store, task);
    releaseDependents(collaborators, task);
    enqueueCleanup(queue, task, call.actor);
    enqueueClose(collaborators, task, call.actor);
    return releaseSubtasks(collaborators, task, call.actor);
  });
  const moved = awaitMoves(collaborators, moving, call);
  await queue.interrupt(task.id, ...READING_JOBS);
  await Promise.all([queue.firstRunOf(task.id, 'cleanup', call), moved]);
  return { task: store.tasks.get(task.id), keptFiles: files, abortedMerge };
}

/** Refuses as `abandonTask` would at its start, and changes nothing. Gives the uncommitted files. */
export async function checkAbandon(
  collaborators: MergeCollaborators,
  verb: keyof typeof PAST,
  params: Params<'lazy/tasks/close'>,
  actor: Actor,
): Promise<{ task: Task; files: RepoPath[] }> {
  const task = findTaskToEnd(collaborators.store, verb, params.task);
  const files = hasBegun(task) ? await uncommittedBesideMerge(collaborators, task) : [];
  if (files.length > 0 && !params.allowDirty) throw dirty(task, verb, files, actor);
  return { task, files };
}

function findTaskToEnd(store: Store, verb: keyof typeof PAST, name: string): Task {
  const task = findTaskTo(store, verb, name);
  const problem = openSubtasksProblem(store, task);
  if (problem !== null) throw Refusal.from(problem);
  return task;
}

function dirty(task: Task, verb: string, files: RepoPath[], actor: Actor): Refusal {
  const option = isModel(actor) ? 'allow_dirty' : '--allow-dirty';
  const message = `${task.code} has ${counted(files.length, 'uncommitted file')}.`;
  return new Refusal('dirty_worktree', message, {
    next: `With ${option} lazy will ${verb} it anyway. The files are kept, and "lazy reopen" brings them back.`,
    command: `lazy ${verb} ${task.code} --allow-dirty`,
    action: {
      title: `Keep the files and ${verb}`,
      method: `lazy/tasks/${verb}`,
      params: { task: task.code, allowDirty: true },
    },
    files: files.slice(0, FILES_NAMED),
  });
}
