import { READING_JOBS } from '../../../shared/jobs';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { heldProblem } from '../../../shared/task-actions';
import { ENDED, hasBegun } from '../../../shared/task-status';
import type { Interactive } from '../../agents/interactive';
import { type Profile, resolveProfile } from '../../agents/profiles';
import type { ConfigFile } from '../../config/config-file';
import type { JobQueue } from '../../jobs/queue';
import type { Task } from '../../store/task-table';
import { whyNoEntry } from '../enter-task';

export type Meeting = 'pair' | 'pair_on_host' | 'chat';

interface Collaborators {
  configFile: ConfigFile;
  queue: JobQueue;
}

/** Why a person cannot join a task's agent now, or null when they can. */
export function whyNoMeeting(
  { configFile, queue }: Collaborators,
  task: Task,
  meeting: Meeting,
): Problem | null {
  const { code } = task;
  const { config } = configFile.read();
  const readsRecord = meeting === 'chat' && ENDED.includes(task.status) && hasBegun(task);
  const problem = readsRecord ? null : whyNoEntry(task);
  if (problem !== null) return problem;
  try {
    const profile = resolveProfile(config, task);
    if (meeting === 'pair_on_host') onHostOf(profile, task);
    else interactiveOf(profile, task, meeting);
  } catch (error) {
    return problemOf(error);
  }
  if (config.runner.type === 'host' && meeting !== 'pair_on_host') {
    return {
      code: 'no_container',
      message: `${code} has no container, because runner.type is "host".`,
      remedy:
        meeting === 'chat'
          ? askInstead(code)
          : { next: 'Pair on this machine.', command: `lazy pair ${code} --host` },
    };
  }
  const isAboutToRun = task.status === 'working' || task.waiting !== null;
  if (!isAboutToRun && !queue.has(task.id, ...READING_JOBS)) return heldProblem(task);
  return (
    heldProblem(task) ?? {
      code: 'agent_busy',
      message: `The agent of ${code} is ${isAboutToRun ? 'working' : 'answering or reviewing'}, and has its session to itself.`,
      remedy: {
        next: `Wait for it to finish, or end its turn with "lazy stop ${code}".`,
        command: `lazy ${isAboutToRun ? 'wait' : 'status'} ${code}`,
      },
    }
  );
}

export function interactiveOf(profile: Profile, { code }: Task, meeting: Meeting): Interactive {
  if (profile.harness.interactive !== undefined) return profile.harness.interactive;
  throw new Refusal(
    'not_interactive',
    `${code} runs on the ${profile.harnessName} harness, which has no interactive mode.`,
    meeting === 'chat'
      ? askInstead(code)
      : {
          next: 'Work on its files in a shell.',
          command: `lazy shell ${code}${meeting === 'pair_on_host' ? ' --host' : ''}`,
        },
  );
}

export function onHostOf(profile: Profile, task: Task): NonNullable<Interactive['onHost']> {
  const { onHost } = interactiveOf(profile, task, 'pair_on_host');
  if (onHost !== undefined) return onHost;
  throw new Refusal(
    'not_interactive',
    `The ${profile.harnessName} harness cannot pair on this machine, where its CLI would run the hooks that an agent left in the worktree.`,
    { next: "Pair in the task's container.", command: `lazy pair ${task.code}` },
  );
}

function askInstead(code: string): Problem['remedy'] {
  return { next: 'Ask it one question at a time.', command: `lazy ask ${code}` };
}
