import type { Call } from '../../../shared/call';
import { forgeLane } from '../../../shared/jobs';
import { Refusal } from '../../../shared/refusal';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import { followNow } from './follow-soon';

/** Answers after a look that began after the call. It also finds a closed request reopened. */
export async function refreshRequest(
  collaborators: { store: Store; queue: JobQueue },
  params: { task: string },
  call: Call,
): Promise<Task> {
  const { store, queue } = collaborators;
  const { id, code, pullRequest } = findTask(store, params.task);
  if (pullRequest === null) {
    throw new Refusal('not_submitted', `${code} has no pull request.`, {
      next: 'Submit it first.',
      command: `lazy submit ${code}`,
    });
  }
  call.progress({ kind: 'step', step: 'forge', message: 'Asking the forge' });
  // In an object, or the lane would be held until the job that needs it has run.
  const { looked } = await queue.hold(forgeLane(id), () =>
    Promise.resolve({ looked: queue.follow(followNow(collaborators, id), call) }),
  );
  await looked;
  return store.tasks.get(id);
}
