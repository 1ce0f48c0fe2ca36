import { type Problem, Refusal } from '../../../shared/refusal';
import { whyNot } from '../../../shared/task-actions';
import { speakerOf } from '../../../shared/why-wording';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

/** In a team, says who was first to accept a task that is landing or has landed. */
export function acceptedAlready(store: Store, { id }: Pick<Task, 'id'>): Problem | null {
  if (!store.members.isTeam()) return null;
  const task = store.tasks.get(id);
  const problem = whyNot(task, 'accept');
  const accept =
    task.status === 'complete'
      ? store.accepts.lastLanded(id)
      : store.accepts.pending().find((each) => each.task === id && task.status === 'merging');
  if (problem === null || !accept) return null;
  const who = speakerOf({ actor: accept.actor.kind, actorName: accept.actor.name });
  const standing = task.status === 'complete' ? 'has landed' : 'is landing';
  return { ...problem, message: `${task.code} was already accepted by ${who}, and ${standing}.` };
}

export function requireUnaccepted(store: Store, task: Pick<Task, 'id'>): void {
  const problem = acceptedAlready(store, task);
  if (problem !== null) throw Refusal.from(problem);
}
