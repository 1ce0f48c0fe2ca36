/** What lazy does once an accept has landed, in the order in which it is shown. */
export const STEP_NAMES = [
  'update_target',
  'update_parent',
  'reparent',
  'close_attempts',
  'push',
  'tag',
  'notify_parent',
  'start_dependents',
  'sync_siblings',
  'cleanup',
] as const;
export type StepName = (typeof STEP_NAMES)[number];

export const STEP_TITLES: Record<StepName, string> = {
  update_target: 'Updating the local target',
  update_parent: 'Bringing its parent up to date',
  reparent: 'Moving its subtasks',
  close_attempts: 'Closing the other attempts',
  push: 'Pushing the target',
  tag: 'Tagging the accept',
  notify_parent: 'Telling its parent',
  start_dependents: 'Starting the tasks that waited for it',
  sync_siblings: 'Syncing the other tasks on its target',
  cleanup: 'Removing the worktree',
};

/**
 * Until they have moved, subtasks are not on the target, and they need their parent's branch.
 * Nothing waits for `update_target`, since the remote's branch stands in for the local one.
 */
const PREREQUISITES: Partial<Record<StepName, readonly StepName[]>> = {
  reparent: ['update_parent'],
  notify_parent: ['update_parent'],
  start_dependents: ['update_parent', 'reparent'],
  sync_siblings: ['update_parent', 'reparent'],
  cleanup: ['reparent'],
};

/** Which of an accept's unfinished steps hold this one up. */
export function waitsFor(step: StepName, unfinished: readonly StepName[]): StepName[] {
  return unfinished.filter((other) => PREREQUISITES[step]?.includes(other));
}
