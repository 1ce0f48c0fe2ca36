import type { MethodName } from './protocol/methods';
import type { RemedyAction } from './refusal';
import { isTaskCode } from './task-code';

type Offer = [title: string, method: MethodName];

const ON_PROJECT = new Map<string, Offer>([
  ['config', ['Open lazy.toml', 'lazy/config/get']],
  ['daemon restart', ['Restart the daemon', 'lazy/daemon/stop']],
  ['doctor', ['Check the set-up', 'lazy/system/doctor']],
  ['forecast', ['Show the forecast', 'lazy/forecast/list']],
  ['init', ['Set up lazy', 'lazy/config/init']],
  ['queue', ['Show the merge queue', 'lazy/queue/list']],
  ['system build', ['Build the image', 'lazy/system/build']],
  ['system passphrase set', ['Set the passphrase', 'lazy/passphrase/set']],
]);

/** A title is followed by the task's code. */
const ON_TASK = new Map<string, Offer>([
  ['accept', ['Accept', 'lazy/merge/accept']],
  ['artifact list', ['Show the artifacts of', 'lazy/artifacts/list']],
  ['close', ['Close', 'lazy/tasks/close']],
  ['diff', ['Show the changes of', 'lazy/diff/files']],
  ['protected', ['Review', 'lazy/protected/list']],
  ['raised', ['Decide the items of', 'lazy/raised/list']],
  ['reopen', ['Reopen', 'lazy/tasks/reopen']],
  ['resume', ['Resume', 'lazy/turns/resume']],
  ['rework', ['Rework', 'lazy/tasks/rework']],
  ['show', ['Show', 'lazy/tasks/get']],
  ['start', ['Start', 'lazy/turns/start']],
  ['status', ['Show', 'lazy/tasks/get']],
  ['stop', ['Stop', 'lazy/tasks/stop']],
  ['submit', ['Submit', 'lazy/forge/submit']],
  ['sync', ['Sync', 'lazy/sync/run']],
  ['threads', ['Review', 'lazy/threads/list']],
  ['unblock', ['Unblock', 'lazy/turns/unblock']],
  ['wait', ['Watch', 'lazy/turns/watch']],
  ['watch', ['Watch', 'lazy/turns/watch']],
]);

/**
 * The call that a remedy's command stands for, if that is a bare verb or a verb and a task. A
 * remedy whose command says more than that brings an action of its own.
 */
export function actionOfCommand(command: string): RemedyAction | null {
  const [program, ...words] = command.split(' ');
  if (program !== 'lazy') return null;
  const onProject = ON_PROJECT.get(words.join(' '));
  if (onProject !== undefined) return { title: onProject[0], method: onProject[1], params: {} };
  const task = words.at(-1) ?? '';
  const onTask = ON_TASK.get(words.slice(0, -1).join(' '));
  if (onTask === undefined || !isTaskCode(task)) return null;
  return { title: `${onTask[0]} ${task}`, method: onTask[1], params: { task } };
}
