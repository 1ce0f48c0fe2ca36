import { isModel } from './call';
import type { TaskDetail } from './protocol/tasks';

/** Why a task ended, and who ended it unless a person did. Empty for one that is open. */
export function describeEnding(task: Pick<TaskDetail, 'actions' | 'history'>): string {
  const last = task.actions.includes('reopen') ? task.history.at(-1) : undefined;
  if (last === undefined) return '';
  const by = isModel({ kind: last.actor }) && `Decided by the ${last.actorName ?? last.actor}.`;
  return [last.reason, by].filter(Boolean).join('\n\n');
}
