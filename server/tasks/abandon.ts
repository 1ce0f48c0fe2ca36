import type { Call } from '../../shared/call';
import type { RepoPath } from '../../shared/ids';
import { READING_JOBS } from '../../shared/jobs';
import { counted } from '../../shared/plain-text';
import type { Params } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import type { JobQueue } from '../jobs/queue';
import type { Environments } from '../runner/environments';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { enqueueCleanup } from './cleanup';
import { withCurrentHead, type WorkspaceOf } from './current-head';
import { findTaskTo } from './find-task';
import { endTurn } from './stop';
import { moveUnstartedSubtasksUp, openSubtasksProblem } from './tree';
import { FILES_NAMED, uncommittedFiles } from './uncommitted';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  environments: Environments;
  workspaceOf: WorkspaceOf;
}

const PAST = { reject: 'Rejected', close: 'Closed' } as const;

export async function abandonTask(
  collaborators: Collaborators,
  verb: keyof typeof PAST,
  params: Params<'lazy/tasks/close'>,
  call: Call,
): Promise<{ task: Task; keptFiles: RepoPath[] }> {
  const { store, queue } = collaborators;
  const found = findTaskToEnd(store, verb, params.task);
  let files = found.turnCount === 0 ? [] : await uncommittedFiles(collaborators, found);
  if (files.length > 0 && !params.allowDirty) throw dirty(found, verb, files);

  const reason = params.reason?.trim() ? `${PAST[verb]}: ${params.reason}` : PAST[verb];
  if (found.status === 'working' || queue.has(found.id, 'turn')) {
    const stopped = await endTurn(collaborators, found.id, reason, call);
    files = await uncommittedFiles(collaborators, stopped);
  }
  await withCurrentHead(collaborators, store.tasks.get(found.id));

  // Another client may have started a turn meanwhile, so look again.
  const task = findTaskToEnd(store, verb, found.code);
  if (queue.has(task.id, 'turn')) return abandonTask(collaborators, verb, params, call);
  store.transaction(() => {
    store.requests.claim(call);
    moveUnstartedSubtasksUp(store, task);
    const cleared = { problem: null, progress: null, stopReason: null };
    store.tasks.transition(task.id, 'abandoned', { actor: call.actor, reason }, cleared);
    enqueueCleanup(queue, task, call.actor);
  });
  await queue.interrupt(task.id, ...READING_JOBS);
  await queue.firstRunOf(task.id, 'cleanup', call);
  return { task: store.tasks.get(task.id), keptFiles: files };
}

function findTaskToEnd(store: Store, verb: keyof typeof PAST, name: string): Task {
  const task = findTaskTo(store, verb, name);
  const problem = openSubtasksProblem(store, task);
  if (problem !== null) throw Refusal.from(problem);
  return task;
}

function dirty(task: Task, verb: string, files: RepoPath[]): Refusal {
  const message = `${task.code} has ${counted(files.length, 'uncommitted file')}.`;
  return new Refusal('dirty_worktree', message, {
    next: `With --allow-dirty lazy will ${verb} it anyway. The files are kept, and "lazy reopen" brings them back.`,
    command: `lazy ${verb} ${task.code} --allow-dirty`,
    action: {
      title: `Keep the files and ${verb}`,
      method: `lazy/tasks/${verb}`,
      params: { task: task.code, allowDirty: true },
    },
    files: files.slice(0, FILES_NAMED),
  });
}
