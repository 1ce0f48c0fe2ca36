import type { Actor } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { taskLane } from '../../../shared/jobs';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { SyncRequest } from '../../store/sync-table';

export interface QueuedSync {
  task: TaskId;
  /** In the order in which they are made. */
  syncs: number[];
  job: number;
}

/** Stores merges into a task's branch, with the job that makes them. */
export function enqueueSync(
  { store, queue }: { store: Store; queue: JobQueue },
  { id: task }: { id: TaskId },
  actor: Actor,
  ...requests: [SyncRequest, ...SyncRequest[]]
): QueuedSync {
  return store.transaction(() => {
    const syncs = requests.map((request) => store.syncs.insert(task, actor, request));
    const payload = { sync: Math.max(...syncs) };
    const job = queue.enqueue({ kind: 'sync', task, lane: taskLane(task), payload, actor });
    return { task, syncs, job };
  });
}
