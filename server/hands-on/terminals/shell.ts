import { randomUUID } from 'node:crypto';
import { holderProblem } from '../../../shared/task-actions';
import { isActive } from '../../../shared/task-status';
import type { Log } from '../../home/log';
import type { Environment } from '../../runner/environment';
import type { Task } from '../../store/task-table';
import { showHead } from '../../turns/git-view';
import { enterTask, type EntryCollaborators, whyNoContainer, whyNoEntry } from '../enter-task';
import type { Occupant, OpenParams, Program } from './program';
import shellScript from './shell.sh?raw';

type Collaborators = EntryCollaborators & { log: Log };

/** A shell, or one command, where the agent works. It takes no lock, so a turn can run beside it. */
export function shellProgram(collaborators: Collaborators): Program {
  return {
    whyNot: (task) =>
      whyNoContainer(task, collaborators.configFile.read().config) ??
      whyNoEntry(task) ??
      (task.heldBy && holderProblem(task.code, task.heldBy)),
    async prepare(task, params, call) {
      const { environment, release } = await enterTask(collaborators, task.id, call);
      const stopFollowing = followHead(collaborators, task, environment);
      return {
        environment,
        request: { ...commandOf(params, environment), env: { LAZY_TASK: task.code } },
        leave() {
          stopFollowing();
          release();
          return Promise.resolve(null);
        },
      };
    },
  };
}

export function commandOf(
  { command, run }: OpenParams,
  { paths }: Environment,
): Occupant['request'] {
  if (command !== undefined) return { command };
  const shell = ['sh', '-c', shellScript, 'lazy-shell'];
  if (run === undefined) return { command: shell };
  const file = `${paths.scratch}/run-${randomUUID().slice(0, 8)}`;
  return {
    command: [...shell, file],
    files: { [file]: `${run.replaceAll('\r\n', '\n').trimEnd()}\n` },
  };
}

/** Keeps the container's git at the branch's head through syncs and commits from outside. */
function followHead(
  { store, workspaceOf, log }: Collaborators,
  task: Task,
  environment: Environment,
): () => void {
  const following = new AbortController();
  const view = { environment, workspace: workspaceOf(task) };
  let shown = task.head;
  const stopListening = store.onChange((changes) => {
    if (!changes.some((change) => change.area === 'task' && change.task === task.id)) return;
    const now = store.tasks.get(task.id);
    if (now.head === null || now.head === shown || isActive(now) || whyNoEntry(now)) return;
    shown = now.head;
    showHead(view, now.head, following.signal).catch((error: unknown) => {
      if (!following.signal.aborted) log.error(`A shell of ${task.code} has an old head`, error);
    });
  });
  return () => {
    stopListening();
    following.abort();
  };
}
