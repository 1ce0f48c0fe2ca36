import type { Call } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import type { Task } from '../../store/task-table';
import { storeDraft } from '../../tasks/draft';
import { findTask } from '../../tasks/find-task';
import { draftSuccessor, type SuccessorCollaborators } from './successor';

export async function cloneTask(
  collaborators: SuccessorCollaborators,
  params: Params<'lazy/tasks/clone'>,
  call: Call,
): Promise<Task> {
  const { store } = collaborators;
  const original = findTask(store, params.task);
  const draft = await draftSuccessor(collaborators, 'clone', original, params, call);
  return storeDraft(store, draft, call);
}
