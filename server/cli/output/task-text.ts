import { counted, oneLine, plainText } from '../../../shared/plain-text';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import type { TaskStatus } from '../../../shared/task-status';
import { renderProblem } from './failure';
import { type Colour, indent, paint } from './style';
import { renderTable } from './table';
import { ago, clockTime } from './time';

const COLOURS: Record<TaskStatus, Colour> = {
  backlog: 'dim',
  working: 'blue',
  blocked: 'yellow',
  conflict: 'red',
  submitted: 'magenta',
  interrupted: 'red',
  pairing: 'cyan',
  merging: 'cyan',
  zombie: 'cyan',
  complete: 'green',
  abandoned: 'dim',
};

export function taskTable(tasks: TaskSummary[]): Promise<string> {
  return renderTable(
    ['TASK', 'STATUS', 'AGENT', 'TURNS', 'UPDATED', 'GOAL'],
    tasks.map((task) => [
      { text: task.code, colour: 'bold' },
      standing(task),
      task.agent ?? '-',
      String(task.turnCount),
      ago(task.updatedAt),
      task.progress === null ? task.goal : `${task.goal} [${task.progress}]`,
    ]),
    ['AGENT', 'TURNS', 'UPDATED'],
  );
}

/** The status, with a word on how it came about. */
export function standing(task: TaskSummary): { text: string; colour: Colour } {
  const detail = detailOf(task);
  return {
    text: detail === null ? task.status : `${task.status} (${detail})`,
    colour: task.problem !== null && task.waiting === null ? 'red' : COLOURS[task.status],
  };
}

function detailOf({ waiting, problem, stopped, final, status }: TaskSummary): string | null {
  if (waiting !== null) {
    const until = waiting.until === null ? 'now' : clockTime(waiting.until);
    if (waiting.reason === 'usage_limit') return `usage limit until ${until}`;
    return waiting.reason === 'restart' ? 'resuming' : `retry at ${until}`;
  }
  if (problem !== null) return problem.code === 'cleanup_failed' ? 'clean-up pending' : 'failed';
  if (stopped !== null) return 'stopped';
  return final !== null && status === 'blocked' ? 'done' : null;
}

/** A few lines on where a task stands. */
export function taskHeader(task: TaskSummary): string {
  const { text, colour } = standing(task);
  const lines = [`${paint('bold', task.code)}  ${paint(colour, text)}`, indent(oneLine(task.goal))];
  if (task.progress !== null) lines.push(indent(`Now: ${oneLine(task.progress)}`));
  if (task.stopped?.reason) lines.push(indent(`Stopped: ${plainText(task.stopped.reason)}`));
  if (task.problem !== null) lines.push('', indent(renderProblem(task.problem, paint)));
  return lines.join('\n');
}

export function taskFacts(task: TaskSummary): string {
  const agent = [task.agent, task.model, task.effort && `${task.effort} effort`].filter(Boolean);
  const facts = [
    ['Id', task.id],
    ['Type', task.type],
    ['Parent', task.parent],
    [
      'Branch',
      `${task.branch} → ${task.target}${task.head === null ? '' : `, at ${task.head.slice(0, 7)}`}`,
    ],
    ['Worktree', task.worktree],
    ['Agent', agent.length > 0 ? agent.join(', ') : "the project's default"],
    ['Turns', `${counted(task.turnCount, 'turn')}, updated ${ago(task.updatedAt)}`],
  ] as const;
  return facts
    .flatMap(([name, value]) =>
      value === null ? [] : `  ${paint('dim', name.padEnd(9))} ${plainText(value)}`,
    )
    .join('\n');
}

/** The commands that usually come next, from what the daemon says is legal. */
export function nextSteps(
  { code, actions, status, problem, final, stopped }: TaskSummary,
  gates: readonly object[] = [],
): string {
  if (problem !== null) return '';
  const steps: string[] = [];
  if (actions.includes('start')) steps.push(`lazy start ${code}`);
  if (status === 'working') steps.push(`lazy watch ${code}`, `lazy wait ${code}`);
  if (actions.includes('accept')) {
    steps.push(`lazy diff ${code}`, `lazy unblock ${code} -m "…"`);
    if (stopped !== null) steps.push(`lazy resume ${code}`);
    else if (status === 'conflict') steps.push(`lazy protected ${code}`);
    else if (final !== null && gates.length === 0) steps.push(`lazy accept ${code}`);
  }
  return steps.length === 0 ? '' : paint('dim', `Next: ${steps.join('  |  ')}`);
}

export function paragraphs(...parts: string[]): string {
  return parts.filter((part) => part !== '').join('\n\n');
}

export function withNextSteps(line: string, task: TaskSummary): string {
  return [line, nextSteps(task)].filter((part) => part !== '').join('\n');
}
