import { isModel } from './call';
import { memberName } from './member-name';
import type { TaskDetail } from './protocol/tasks';

/** Why a task ended, and who ended it unless the single user did. Empty for one that is open. */
export function describeEnding(task: Pick<TaskDetail, 'actions' | 'history'>): string {
  const last = task.actions.includes('reopen') ? task.history.at(-1) : undefined;
  return last === undefined ? '' : endingText(last);
}

/** The same, from the change of status that ended it. */
export function endingText(
  last: Pick<TaskDetail['history'][number], 'reason' | 'actor' | 'actorName'>,
): string {
  const member = memberName({ kind: last.actor, name: last.actorName });
  const model = isModel({ kind: last.actor }) ? `the ${last.actorName ?? last.actor}` : null;
  const decider = member ?? model;
  const by = decider !== null && `Decided by ${decider}.`;
  return [last.reason, by].filter(Boolean).join('\n\n');
}
