import type { TaskSummary } from '../../shared/protocol/tasks';
import { awaitsPerson } from '../../shared/task-status';

const TASKS_NAMED = 3;

export interface Snapshot {
  tasks: readonly TaskSummary[];
  at: number;
}

/** The tasks that have come to need their person since the snapshot, other than by that person's hand. */
export function arrivals(before: Snapshot, now: readonly TaskSummary[]): TaskSummary[] {
  const earlier = new Map(before.tasks.map((task) => [task.id, task]));
  return now.filter((task) => {
    if (!awaitsPerson(task) || task.stopped !== null) return false;
    const was = earlier.get(task.id);
    // An older task was reopened, and one with no turn was linked.
    if (was === undefined) return task.turnCount > 0 && Date.parse(task.createdAt) >= before.at;
    if (was.status === 'merging') return task.problem !== null;
    return !awaitsPerson(was) && was.status !== 'pairing';
  });
}

export function arrivalText(tasks: readonly TaskSummary[]): string {
  const [only] = tasks;
  if (only !== undefined && tasks.length === 1) return `${only.code} ${needOf(only)}: ${only.goal}`;
  const named = tasks.slice(0, TASKS_NAMED).map(({ code }) => code);
  const more = tasks.length - named.length;
  return `${tasks.length} tasks need you: ${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}.`;
}

function needOf({ status, problem, final }: TaskSummary): string {
  if (status === 'interrupted') return 'was interrupted';
  if (problem !== null) return 'ran into trouble';
  if (status === 'conflict') return 'has protected files for you to decide';
  return final === null ? 'needs you' : 'is ready for review';
}
