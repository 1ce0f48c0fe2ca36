import type { TaskSummary } from './protocol/tasks';

/**
 * Changes when everything has to be read again. An agent's progress line does not change it,
 * since reading the gates pauses the agent's container.
 */
export function standingOf(tasks: readonly TaskSummary[], code: string): string {
  const task = tasks.find((each) => each.code === code);
  if (task === undefined) return '';
  const { status, head, behind, target, waiting, problem, turnCount, parent } = task;
  const relatives = tasks
    .filter((each) => each.parent === code || each.code === parent)
    .map((each) => [each.code, each.status, each.deferred, each.heldBy]);
  const own = [status, head, behind, target, waiting, problem, turnCount, task.deferred];
  return JSON.stringify([...own, relatives, task.pullRequest, task.heldBy]);
}
