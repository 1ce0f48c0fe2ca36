import { progressText } from '../../../shared/cluster';
import { counted, oneLine, plainText } from '../../../shared/plain-text';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import { someNames } from '../../../shared/some-names';
import { linkedName } from '../../../shared/task-origin';
import { ago } from '../../../shared/time-text';
import type { Login } from '../../client/remote/logins';
import { paint } from './style';
import { hashTags } from './task-text';

const RELATIVES_NAMED = 20;

/** One line for each fact that the task has. */
export function taskFacts(task: TaskDetail, login: Login | null): string {
  const agent = [task.agent, task.model, task.effort && `${task.effort} effort`].filter(Boolean);
  const head = task.head === null ? '' : `, at ${task.head.slice(0, 7)}`;
  const facts: [name: string, value: string | null][] = [
    ['Id', task.id],
    ['Type', task.type],
    ['Tags', hashTags(task)],
    ['Origin', originOf(task)],
    ['Attempt', attemptOf(task)],
    ['Led to', some(task.derived.map(({ code, kind, status }) => `${code} (${kind}, ${status})`))],
    ['Parent', task.parent],
    ['Deferred', deferralOf(task)],
    ['Cluster', task.cluster && progressText(task.cluster, 'names')],
    [
      'Subtasks',
      some(
        task.subtasks.map(
          ({ code, status, deferred }) => `${code} (${deferred ? 'deferred' : status})`,
        ),
      ),
    ],
    ['After', task.after && `${task.after}; it starts when that lands`],
    [
      'Starts',
      task.dependents.length === 0
        ? null
        : `${some(task.dependents.map(({ code }) => code))}, when it lands`,
    ],
    ['Branch', `${task.branch} → ${task.target}${head}`],
    ['Moving', task.moving ? 'to another target, as soon as it is idle' : null],
    ['Behind', task.behind ? `${counted(task.behind, 'commit')} of ${task.target}` : null],
    ['Worktree', task.worktree && login ? `on the server: lazy shell ${task.code}` : task.worktree],
    ['Agent', agent.length > 0 ? agent.join(', ') : "the project's default"],
    ['Turns', `${counted(task.turnCount, 'turn')}, updated ${ago(task.updatedAt)}`],
  ];
  return facts
    .flatMap(([name, value]) =>
      value ? `  ${paint('dim', name.padEnd(9))} ${plainText(value)}` : [],
    )
    .join('\n');
}

function deferralOf({ deferred }: TaskDetail): string | null {
  if (deferred === null) return null;
  const by = `by ${oneLine(deferred.actorName ?? deferred.actor)}`;
  return deferred.reason === '' ? by : `${by}: ${oneLine(deferred.reason)}`;
}

function originOf({ origin }: TaskDetail): string | null {
  if (origin === null) return null;
  return origin.kind === 'link'
    ? `linked to the branch ${linkedName(origin)}`
    : `${origin.kind} of ${origin.task}`;
}

function attemptOf({ code, attempt }: TaskDetail): string | null {
  if (attempt === null) return null;
  const { number, count, winner } = attempt;
  const outcome =
    winner === null ? '' : `, of which ${winner === code ? 'this' : winner} was accepted`;
  return `${number} of ${count}${outcome}; see "lazy compare ${attempt.of}"`;
}

function some(names: string[]): string {
  return someNames(names, { most: RELATIVES_NAMED });
}
