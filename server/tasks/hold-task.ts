import type { TaskId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import type { Problem } from '../../shared/refusal';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

type Holding<T> = { kind: 'done'; result: T } | { kind: 'refused'; problem: Problem };

/**
 * Runs `work` with the task's lane held, unless `whyNot` finds a reason against it before the lane
 * is free. Whoever is ahead may turn out to be a person, who can keep the lane for hours.
 */
export function holdTaskUnless<T>(
  { store, queue }: { store: Store; queue: JobQueue },
  id: TaskId,
  whyNot: (task: Task) => Problem | null,
  work: (task: Task) => Promise<T>,
): Promise<Holding<T>> {
  return new Promise((resolve, reject) => {
    let problem: Problem | null = null;
    const stopListening = store.onChange((changes) => {
      if (!changes.some(({ area, task }) => area === 'task' && task === id)) return;
      problem = whyNot(store.tasks.get(id));
      if (problem === null) return;
      stopListening();
      resolve({ kind: 'refused', problem });
    });
    queue
      .hold(taskLane(id), async (): Promise<Holding<T>> => {
        stopListening();
        const task = store.tasks.get(id);
        problem ??= whyNot(task);
        if (problem !== null) return { kind: 'refused', problem };
        return { kind: 'done', result: await work(task) };
      })
      .then(resolve, reject);
  });
}
