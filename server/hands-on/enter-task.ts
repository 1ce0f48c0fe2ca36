import type { Call } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import { type Problem, Refusal } from '../../shared/refusal';
import { holderProblem } from '../../shared/task-actions';
import { ENDED, hasBegun, isActive } from '../../shared/task-status';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import type { JobQueue } from '../jobs/queue';
import type { Lease } from '../runner/environments';
import type { Task } from '../store/task-table';
import { setUpForPerson } from '../turns/automation';
import { showHead } from '../turns/git-view';
import { openWorkplace, type WorkplaceCollaborators } from '../turns/workplace';

export interface EntryCollaborators extends WorkplaceCollaborators {
  configFile: ConfigFile;
  queue: JobQueue;
}

/** Why a task has no environment that a person could enter or start. */
export function whyNoEntry(task: Task): Problem | null {
  const { code, status } = task;
  if (ENDED.includes(status)) {
    return {
      code: 'task_ended',
      message: `${code} is ${status}, so it has no worktree and no container.`,
      remedy: { next: 'Reopen it first.', command: `lazy reopen ${code}` },
    };
  }
  if (status === 'merging' || status === 'zombie') {
    return {
      code: 'wrong_status',
      message: `${code} is being accepted, after which its container goes.`,
      remedy: { next: 'Wait for that to finish.', command: `lazy wait ${code}` },
    };
  }
  if (hasBegun(task)) return null;
  return {
    code: 'not_started',
    message: `${code} has not run, so it has no worktree yet.`,
    remedy:
      status === 'backlog'
        ? { next: 'Start it first.', command: `lazy start ${code}` }
        : { next: 'Try again once its agent has launched.', command: `lazy watch ${code}` },
  };
}

export function whyNoContainer({ code }: Task, config: Config): Problem | null {
  if (config.runner.type !== 'host') return null;
  return {
    code: 'no_container',
    message: `${code} has no container, because runner.type is "host".`,
    remedy: {
      next: 'Open a shell in its worktree on this machine.',
      command: `lazy shell ${code} --host`,
    },
  };
}

/**
 * The environment that the task's agent works in, started if need be. It needs no credential, and
 * starts no turn. Not for a caller that holds the task's lane.
 */
export async function enterTask(
  collaborators: EntryCollaborators,
  id: TaskId,
  { progress, signal }: Pick<Call, 'progress' | 'signal'>,
): Promise<Lease> {
  const { store, environments, workspaceOf, configFile, queue, runnerFor } = collaborators;
  function enterable(): Task {
    const task = requireEntry(store.tasks.get(id));
    // Nothing of the agent's runs beside a member.
    if (task.heldBy !== null) throw Refusal.from(holderProblem(task.code, task.heldBy));
    return task;
  }
  const workspace = workspaceOf(enterable());

  // Opening it afresh under changed settings would replace a container that is in use.
  async function join(): Promise<Lease | null> {
    const isInUse = (await workspace.exists()) && environments.isHeld(id);
    const lease = isInUse ? await environments.join(id, signal) : null;
    if (lease === null) return null;
    try {
      // A running turn keeps the view up to date itself.
      const head = isActive(enterable()) ? null : await workspace.head();
      if (head !== null) await showHead({ ...lease, workspace }, head, signal);
      return lease;
    } catch (error) {
      lease.release();
      throw error;
    }
  }

  async function start(): Promise<Lease> {
    const config = configFile.require();
    // An image can take minutes, in which the task may end or begin a turn, so all is decided after.
    const runner = await runnerFor(config).prepare(progress, signal);
    const open = (): Promise<Lease> => {
      const context = { task: enterable(), plan: { config }, progress, signal };
      return openWorkplace(collaborators, context, runner);
    };
    return (await join()) ?? ((await workspace.exists()) ? open() : queue.hold(taskLane(id), open));
  }

  let lease: Lease | undefined;
  try {
    lease = (await join()) ?? (await start());
    const task = enterable();
    // Set-up may have left its work in a sidecar or a volume that went with the last container.
    if (!isActive(task) && store.syncs.unfinishedMerge(id) === null) {
      const plan = { config: configFile.read().config };
      await setUpForPerson(store, { task, plan, progress, signal }, { ...lease, workspace });
      enterable();
    }
    return lease;
  } catch (error) {
    lease?.release();
    const { status, heldBy } = store.tasks.get(id);
    if (!ENDED.includes(status) && heldBy === null) throw error;
    // Its clean-up, or a member's stop of it, may have come and gone while the container was starting.
    await environments.destroy(id);
    enterable();
    throw error;
  }
}

export function requireEntry(task: Task): Task {
  const problem = whyNoEntry(task);
  if (problem !== null) throw Refusal.from(problem);
  return task;
}
