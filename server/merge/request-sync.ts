import type { Call } from '../../shared/call';
import { taskLane } from '../../shared/jobs';
import type { Params } from '../../shared/protocol/methods';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import type { TargetTip } from '../store/sync-table';
import type { Task } from '../store/task-table';
import { findTaskTo } from '../tasks/find-task';

/** Stores a sync, and follows the job that does it. */
export async function requestSync(
  { store, queue }: { store: Store; queue: JobQueue },
  params: Params<'lazy/sync/run'>,
  call: Call,
): Promise<{ task: Task; outcome: 'merged' | 'up_to_date'; tip: TargetTip }> {
  const { actor } = call;
  const { sync, job } = store.transaction(() => {
    const { id } = findTaskTo(store, 'sync', params.task);
    store.requests.claim(call);
    const sync = store.syncs.insert(id, actor);
    const lane = taskLane(id);
    return { sync, job: queue.enqueue({ kind: 'sync', task: id, lane, payload: { sync }, actor }) };
  });
  await queue.follow(job, call);

  const { task, state, plan } = store.syncs.get(sync);
  if (plan === null || (state !== 'merged' && state !== 'up_to_date')) {
    throw new Error(`The job of sync ${sync} ended without a result.`);
  }
  return { task: store.tasks.get(task), outcome: state, tip: plan.tip };
}
