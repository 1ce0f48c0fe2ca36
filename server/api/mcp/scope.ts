import { Refusal } from '../../../shared/refusal';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import { parentOf } from '../../tasks/tree';
import type { ToolKit } from './tool-kit';

type Scoped = Pick<ToolKit, 'services' | 'turn'>;

/** How far a task's agent may write with one tool. A builder reaches every task. */
export type Reach = 'subtasks' | 'itself_or_subtasks';

/** Reads span the project. Without a name it is the caller's own task. */
export function taskToRead({ services: { store }, turn }: Scoped, name: string | undefined): Task {
  if (name !== undefined) return findTask(store, name);
  if (turn !== null) return store.tasks.get(turn.task);
  throw new Refusal('task_needed', 'A builder has no task of its own.', {
    next: 'Name the task in task_id. lazy_list gives their codes.',
  });
}

export function taskToActOn(kit: Scoped, name: string | undefined, reach: Reach): Task {
  const task = taskToRead(kit, name);
  const { services, turn } = kit;
  if (turn === null || parentOf(services.store, task)?.id === turn.task) return task;
  if (task.id === turn.task && reach === 'itself_or_subtasks') return task;
  const within =
    reach === 'subtasks' ? 'a direct subtask of yours' : 'your task or a direct subtask of it';
  throw new Refusal('out_of_scope', `${task.code} is not ${within}.`, {
    next: 'If something has to happen to it, say so with lazy_raise or in your reply.',
  });
}
