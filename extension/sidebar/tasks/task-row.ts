import { attemptLabel } from '../../../shared/attempt';
import { progressText } from '../../../shared/cluster';
import { requestBrief } from '../../../shared/forge-wording';
import { counted } from '../../../shared/plain-text';
import type { TaskForecast } from '../../../shared/protocol/forecast';
import type { QueueEntry } from '../../../shared/protocol/merge';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { ago } from '../../../shared/time-text';
import { requestFacts } from '../../forge/request-rows';
import { taskContextValue } from '../context-value';
import { blocks, bullets, literal, literalLines, problemMarkdown } from '../../ui/markdown-text';
import { dotted, type Row, rowId } from '../tree/row';
import { forecastMarkdown } from './forecast-rows';
import { taskLook } from './task-look';

const NOTE_CHARACTERS = 600;

export interface TaskExtras {
  /** Short remarks, shown between the task's standing and its goal. */
  remarks?: (string | null | false)[];
  entry?: QueueEntry;
  forecast?: TaskForecast;
}

/** A task as every view shows it. */
export function taskRow(root: string, task: TaskSummary, extras: TaskExtras = {}): Row {
  const ref = { project: root, task: task.code };
  const { icon, words } = taskLook(task, extras.entry);
  const hasNothingToReview = task.status === 'backlog' || task.head === null;
  return {
    id: rowId(root, task.id),
    label: task.code,
    description: dotted(
      words,
      task.pullRequest && requestBrief(task.pullRequest),
      task.cluster && progressText(task.cluster),
      task.attempt && attemptLabel(task.attempt),
      ...(extras.remarks ?? []),
      task.goal,
    ),
    icon,
    tooltip: tooltipOf(task, words, extras),
    contextValue: taskContextValue(task),
    subject: { ref },
    onClick: { command: hasNothingToReview ? 'lazy.showTask' : 'lazy.reviewTask', argument: ref },
  };
}

function tooltipOf(
  task: TaskSummary,
  words: string,
  { remarks = [], forecast }: TaskExtras,
): string {
  const { code, goal, branch, target, behind, after, final, stopped, problem, tags } = task;
  const agent = [task.agent, task.model, task.effort && `${task.effort} effort`].filter(Boolean);
  const facts = [
    `${branch} → ${target}${behind ? `, ${counted(behind, 'commit')} behind` : ''}`,
    ...(task.pullRequest ? requestFacts(task.pullRequest) : []),
    task.cluster && progressText(task.cluster, 'names'),
    after !== null && `Starts when ${after} has landed`,
    agent.length > 0 && `Agent: ${agent.join(', ')}`,
    dotted(task.type, counted(task.turnCount, 'turn'), `updated ${ago(task.updatedAt)}`),
    tags.map((tag) => `#${tag}`).join(' '),
  ];
  return blocks(
    `**${literal(code)}**: ${literal(goal)}`,
    literal(dotted(words, ...remarks)),
    final?.note && `Agent's note: ${shortened(final.note)}`,
    task.deferred?.reason && `Deferred: ${shortened(task.deferred.reason)}`,
    stopped?.reason && `Stopped: ${shortened(stopped.reason)}`,
    problem && problemMarkdown(problem),
    bullets(facts.map((fact) => fact && literal(fact))),
    forecast && forecastMarkdown(forecast),
  );
}

function shortened(text: string): string {
  return literalLines(text.slice(0, NOTE_CHARACTERS)) + (text.length > NOTE_CHARACTERS ? '…' : '');
}
