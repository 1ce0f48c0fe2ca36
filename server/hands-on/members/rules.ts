import type { MemberId } from '../../../shared/ids';
import { READING_JOBS } from '../../../shared/jobs';
import type { Problem } from '../../../shared/refusal';
import { heldProblem } from '../../../shared/task-actions';
import type { ConfigFile } from '../../config/config-file';
import type { JobQueue } from '../../jobs/queue';
import type { Task } from '../../store/task-table';
import { whyNoEntry } from '../enter-task';

/** Why a member cannot open a terminal on a task now, or null when they can. */
export function whyNoSession(
  { configFile, queue }: { configFile: ConfigFile; queue: JobQueue },
  task: Task,
  member: MemberId,
): Problem | null {
  const { code } = task;
  if (configFile.read().config.runner.type === 'host') {
    return {
      code: 'no_container',
      message:
        'A member gets no terminal while runner.type is "host": it would run on the server itself, beside every credential.',
      remedy: { next: 'Ask an admin to set runner.type to "docker" on the server.' },
    };
  }
  // What has queued up behind their session does not keep them out of it.
  if (task.heldBy?.member === member) return null;
  const problem = whyNoEntry(task) ?? heldProblem(task);
  if (problem !== null) return problem;
  const isAboutToRun = task.status === 'working' || task.waiting !== null;
  if (!isAboutToRun && !queue.has(task.id, ...READING_JOBS)) return null;
  return {
    code: 'agent_busy',
    message: `The agent of ${code} is ${isAboutToRun ? 'working' : 'answering or reviewing'}, and a terminal of yours would stop its container.`,
    remedy: {
      next: `Wait for it to finish, or end its turn with "lazy stop ${code}".`,
      command: `lazy ${isAboutToRun ? 'wait' : 'status'} ${code}`,
    },
  };
}
