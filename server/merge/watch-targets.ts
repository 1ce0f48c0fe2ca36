import type { JobRun } from '../jobs/queue';
import type { Job } from '../store/job-table';

export function watchTargetsJob(
  _collaborators: object,
  job: Job<'watch_targets'>,
  _run: JobRun,
): Promise<void> {
  return Promise.reject(new Error(`Nothing enqueues ${job.kind} yet.`));
}
