import type { Job } from '../../store/job-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { isHeldBack } from '../../../shared/task-status';

/** A job that keeps its task working and launches an agent, so one that has to be admitted. */
export type AgentJob = Job<'turn'> | Job<'review'>;

export function isAgentJob(job: Job): job is AgentJob {
  const isInRound = 'round' in job.payload && job.payload.round !== null;
  return isInRound && (job.kind === 'turn' || job.kind === 'review');
}

/** The order of arrival. */
export function ticketOf({ id, payload }: AgentJob): number {
  return ('ticket' in payload ? payload.ticket : undefined) ?? id;
}

/** The job that a limit holds back, if the task has one. */
export function heldJobOf(store: Store, task: Task): AgentJob | null {
  if (!isHeldBack(task)) return null;
  const jobs = store.jobs.all().filter(isAgentJob);
  return jobs.find((job) => job.task === task.id) ?? null;
}
