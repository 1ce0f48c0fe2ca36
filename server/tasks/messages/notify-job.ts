import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Job } from '../../store/job-table';
import type { JobRun } from '../../jobs/queue';

export async function notifyJob(_c: object, _job: Job<'notify'>, _run: JobRun): Promise<void> {
  await once(spawn('true'), 'close');
}
