import type { JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';

export function followThroughJob(
  _collaborators: object,
  job: Job<'follow_through'>,
  _run: JobRun,
): Promise<void> {
  return Promise.reject(new Error(`Nothing enqueues ${job.kind} yet.`));
}
