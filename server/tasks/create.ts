import type { Call } from '../../shared/call';
import type { Params } from '../../shared/protocol/methods';
import type { Task } from '../store/task-table';
import { waitFor } from './after';
import { type DraftCollaborators, draftTask, storeDraft } from './draft';
import { findTask } from './find-task';
import { chargeTo } from './payer';

/** If `after` has landed already, starting the task is left to the caller. */
export async function createTask(
  collaborators: DraftCollaborators,
  params: Params<'lazy/tasks/create'>,
  call: Call,
): Promise<Task> {
  const { store } = collaborators;
  const neighbour = params.beside ?? params.after;
  const beside = neighbour === undefined ? undefined : findTask(store, neighbour);
  const draft = await draftTask(collaborators, { ...params, beside });
  return store.transaction(() => {
    const task = storeDraft(store, draft, call);
    const awaited = params.after === undefined ? null : findTask(store, params.after);
    if (awaited === null || awaited.status === 'complete') return task;
    chargeTo(store, task.id, call.actor);
    return waitFor(store, task, awaited);
  });
}
