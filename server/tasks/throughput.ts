import type { Params, Result } from '../../shared/protocol/methods';
import type { TaskStatus } from '../../shared/task-status';
import type { Store } from '../store/store';

const DAY_MS = 86_400_000;

/** A task counts once a day in each series, however often it took that status. */
export function throughput(
  store: Store,
  { days, utcOffsetMinutes }: Params<'lazy/tasks/throughput'>,
): Result<'lazy/tasks/throughput'> {
  const offset = utcOffsetMinutes * 60_000;
  const dayOf = (at: number): number => Math.floor((at + offset) / DAY_MS);
  const first = dayOf(Date.now()) - days + 1;
  const tasks = new Map<string, Set<string>>();
  for (const { task, to, at } of store.tasks.milestonesSince(first * DAY_MS - offset)) {
    const key = `${dayOf(at)} ${to}`;
    tasks.set(key, (tasks.get(key) ?? new Set<string>()).add(task));
  }
  return {
    days: Array.from({ length: days }, (_, index) => {
      const count = (status: TaskStatus): number =>
        tasks.get(`${first + index} ${status}`)?.size ?? 0;
      return {
        date: new Date((first + index) * DAY_MS).toISOString().slice(0, 10),
        started: count('working'),
        submitted: count('submitted'),
        accepted: count('complete'),
        abandoned: count('abandoned'),
      };
    }),
  };
}
