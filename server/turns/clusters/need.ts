import { isActive, isOverOwnBudget } from '../../../shared/task-status';
import type { Task } from '../../store/task-table';

/** Where a task stands and what its reviewer does next, in words for an agent. */
export function needOf(task: Task): { standing: string; next: string } {
  const need = (standing: string, next: string): ReturnType<typeof needOf> => ({ standing, next });
  if (task.status === 'complete') return need('has been accepted', 'Nothing is left to do for it.');
  if (task.status === 'abandoned') return need('has been closed', 'Its work will not land.');
  if (isOverOwnBudget(task)) {
    return need(
      'has spent its token budget',
      'Only a person can raise that. Stop it with lazy_stop to take its work as it is, or to defer it.',
    );
  }
  if (isActive(task)) return need('is running again', 'Call lazy_wait again.');
  if (task.afterTask !== null) {
    return need(`starts when ${task.afterTask} has landed`, `See to ${task.afterTask} first.`);
  }
  if (task.status === 'backlog') {
    return task.problem === null
      ? need('has not been started', 'Start it with lazy_start.')
      : need('could not start', 'Try lazy_start again if the cause has gone. Otherwise defer it.');
  }
  if (task.stopReason !== null) {
    return need('was stopped', 'If a person stopped it, leave it to them: defer it, and say so.');
  }
  if (task.problem !== null || task.status === 'interrupted') {
    return need(
      'ran into trouble',
      'Read the problem. Then use lazy_resume, lazy_unblock or lazy_sync, or defer it.',
    );
  }
  if (task.status === 'conflict') {
    return need(
      'has changed protected files',
      'Read lazy_diff. Then name those files in approved_files of lazy_accept, or send it back with lazy_unblock.',
    );
  }
  return task.finalNote === null
    ? need(
        'has ended its turn without declaring the work done',
        'Its reply may hold a question. Answer with lazy_unblock, or read lazy_diff and accept it.',
      )
    : need(
        'is ready for review',
        'Read lazy_diff. Then land it with lazy_accept, or send it back with lazy_unblock.',
      );
}
