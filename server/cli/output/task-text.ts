import { attemptLabel } from '../../../shared/attempt';
import { progressText } from '../../../shared/cluster';
import { requestBrief } from '../../../shared/forge-wording';
import { counted, oneLine, plainText } from '../../../shared/plain-text';
import type { PendingStep } from '../../../shared/protocol/follow-through';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { statusDetail } from '../../../shared/status-detail';
import type { TaskStatus } from '../../../shared/task-status';
import { ago } from '../../../shared/time-text';
import { renderProblem } from './failure';
import { type Colour, indent, paint } from './style';
import { renderTable } from './table';
import { inTreeOrder } from '../../../shared/task-tree';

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
  const isAnyBehind = tasks.some(({ behind }) => behind);
  return renderTable(
    ['TASK', 'STATUS', 'AGENT', 'TURNS', ...(isAnyBehind ? ['BEHIND'] : []), 'UPDATED', 'GOAL'],
    inTreeOrder(tasks).map(({ task, depth }) => [
      { text: task.code, colour: 'bold', indent: depth * 2 },
      standing(task),
      task.agent ?? '-',
      String(task.turnCount),
      ...(isAnyBehind ? [String(task.behind ?? '-')] : []),
      ago(task.updatedAt),
      (task.pullRequest ? `(${requestBrief(task.pullRequest)}) ` : '') +
        (task.cluster ? `(${progressText(task.cluster)}) ` : '') +
        (task.attempt ? `(${attemptLabel(task.attempt)}) ` : '') +
        [task.goal, hashTags(task), task.progress === null ? '' : `[${task.progress}]`].join(' '),
    ]),
    ['AGENT', 'TURNS', 'UPDATED', 'BEHIND'],
  );
}

export function hashTags({ tags }: TaskSummary): string {
  return tags.map((tag) => `#${tag}`).join(' ');
}

export function unreadLine(count: number): string {
  return `${counted(count, 'unread message')}: lazy messages`;
}

/** The status, with a word on how it came about. */
export function standing(task: TaskSummary): { text: string; colour: Colour } {
  const detail = statusDetail(task);
  return {
    text: detail === null ? task.status : `${task.status} (${detail})`,
    colour: task.problem !== null && task.waiting === null ? 'red' : COLOURS[task.status],
  };
}

/** A few lines on where a task stands. */
export function taskHeader(task: TaskSummary, shownElsewhere: readonly PendingStep[] = []): string {
  const { text, colour } = standing(task);
  const lines = [`${paint('bold', task.code)}  ${paint(colour, text)}`, indent(oneLine(task.goal))];
  if (task.progress !== null) lines.push(indent(`Now: ${oneLine(task.progress)}`));
  if (task.stopped?.reason) lines.push(indent(`Stopped: ${plainText(task.stopped.reason)}`));
  const { problem } = task;
  if (
    problem !== null &&
    shownElsewhere.every((step) => step.problem?.message !== problem.message)
  ) {
    lines.push('', indent(renderProblem(problem, paint)));
  }
  return lines.join('\n');
}

/** The commands that usually come next, from what the daemon says is legal. */
export function nextSteps(
  { code, actions, status, problem, final, stopped, after, origin, attempt }: TaskSummary,
  gates: readonly object[] = [],
): string {
  if (problem !== null) return '';
  const steps: string[] = [];
  if (after !== null) steps.push(`lazy status ${after}`, `lazy wait ${code}`);
  else if (actions.includes('start')) steps.push(`lazy start ${code}`);
  if (status === 'working') steps.push(`lazy watch ${code}`, `lazy wait ${code}`);
  if (actions.includes('accept')) {
    if (attempt) steps.push(`lazy compare ${code}`);
    steps.push(`lazy diff ${code}`, `lazy unblock ${code} -m "…"`);
    if (stopped !== null) steps.push(`lazy resume ${code}`);
    else if (status === 'conflict') steps.push(`lazy protected ${code}`);
    else if ((final !== null || origin?.kind === 'link') && gates.length === 0)
      steps.push(`lazy accept ${code}`);
  }
  return steps.length === 0 ? '' : paint('dim', `Next: ${steps.join('  |  ')}`);
}

export function paragraphs(...parts: string[]): string {
  return parts.filter((part) => part !== '').join('\n\n');
}

export function withNextSteps(line: string, task: TaskSummary): string {
  return [line, nextSteps(task)].filter((part) => part !== '').join('\n');
}
