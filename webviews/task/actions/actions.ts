import { createContext } from 'preact';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import type { TaskAction } from '../../../shared/task-actions';

export type Action = Exclude<TaskAction, 'edit'> | 'ask' | 'clone' | 'tags' | 'variables';

export const ACTION_TITLES: Record<Action, string> = {
  start: 'Start',
  unblock: 'Unblock',
  ask: 'Ask',
  accept: 'Accept',
  resume: 'Resume',
  stop: 'Stop',
  review: 'Agent review',
  sync: 'Sync',
  submit: 'Submit',
  reject: 'Reject',
  close: 'Close',
  reopen: 'Reopen',
  reparent: 'Reparent',
  defer: 'Defer',
  undefer: 'Undefer',
  revert: 'Revert',
  redo: 'Redo',
  rework: 'Rework',
  clone: 'Clone',
  tags: 'Tags',
  variables: 'Variables…',
  commit: 'Commit edits…',
};

export interface DialogProps {
  onClose: () => void;
}

/** Opens an action's dialog over the task's page. */
export const OpenAction = createContext<(action: Action) => void>(() => undefined);

export function actionNamed(name: string | null): Action | null {
  return name !== null && Object.hasOwn(ACTION_TITLES, name) ? (name as Action) : null;
}

/** Why the task's status rules the action out. */
export function refusalOf({ refusals }: TaskDetail, action: Action): string | null {
  return refusals[action as TaskAction]?.message ?? null;
}
