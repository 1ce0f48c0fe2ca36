import { STEP_TITLES, waitsFor } from '../../shared/follow-through';
import type { PendingStep } from '../../shared/protocol/follow-through';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { isoTime } from './summary';

/** The follow-through that is left, of one task or of all. */
export function pendingStepsOf(store: Store, task: Task | null): PendingStep[] {
  const steps = store.steps.list(task?.id ?? null);
  return steps.map(({ accept, name, task: id, failures, problem, retryAt }) => {
    const unfinished = steps.filter((other) => other.accept === accept).map((other) => other.name);
    return {
      task: store.tasks.get(id).code,
      step: name,
      title: STEP_TITLES[name],
      waitsFor: waitsFor(name, unfinished),
      failures,
      problem,
      retryAt: retryAt === null ? null : isoTime(retryAt),
    };
  });
}
