import type { TaskSummary } from '../../shared/protocol/tasks';

/** Menus match its parts, as in `viewItem =~ /:can-accept:/`. */
export function taskContextValue(
  task: Pick<TaskSummary, 'actions' | 'status' | 'isInteractive' | 'attempt' | 'pullRequest'>,
): string {
  return contextValue(
    'task',
    ...task.actions.map((action) => `can-${action}`),
    `is-${task.status}`,
    task.isInteractive === true && 'interactive',
    Boolean(task.attempt) && 'attempt',
    Boolean(task.pullRequest) && 'request',
    task.pullRequest?.state === 'open' && 'followed',
  );
}

/** Each part that is not false, with a colon after it. */
export function contextValue(...parts: (string | false)[]): string {
  return parts.map((part) => (part === false ? '' : `${part}:`)).join('');
}
