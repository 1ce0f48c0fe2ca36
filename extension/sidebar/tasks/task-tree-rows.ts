import type { PendingStep } from '../../../shared/protocol/follow-through';
import type { TaskForecast } from '../../../shared/protocol/forecast';
import type { QueueEntry } from '../../../shared/protocol/merge';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { ago } from '../../../shared/time-text';
import { type RequestRow, requestRows } from '../../forge/request-rows';
import { literalLines } from '../../ui/markdown-text';
import { moreRows, rowsOrReason } from '../tree/frame-rows';
import { mapReading, type Page, type Reading } from '../tree/reading';
import { type Row, rowId } from '../tree/row';
import { forecastRemark, forecastRows } from './forecast-rows';
import { taskRow } from './task-row';
import { stepsRemark, troubleRows } from './trouble-rows';

/** What is on its way onto a target, and what has got there. */
export interface Landings {
  entries: QueueEntry[];
  steps: PendingStep[];
  /** The tasks that those steps are for. */
  finishing: TaskSummary[];
  endedCount: number;
}

export interface TaskTree extends Landings {
  root: string;
  open: readonly TaskSummary[];
  forecasts: Reading<TaskForecast[]>;
  ended: Reading<Page<TaskSummary>>;
}

export function finishedRowId(root: string): string {
  return rowId(root, 'finished');
}

/** Open tasks under their parents, then those with follow-through left, then the Finished group. */
export function taskTreeRows(tree: TaskTree): Row[] {
  const subtasks = new Map<string | null, TaskSummary[]>(tree.open.map(({ code }) => [code, []]));
  const top: TaskSummary[] = [];
  for (const task of tree.open) (subtasks.get(task.parent) ?? top).push(task);
  const branch = (task: TaskSummary): Row =>
    withDetails(tree, task, (subtasks.get(task.code) ?? []).map(branch));
  const finishing = tree.finishing.filter(({ code }) => !subtasks.has(code));
  return [...[...top, ...finishing].map(branch), ...forecastFailure(tree), ...finishedRows(tree)];
}

function withDetails(tree: TaskTree, task: TaskSummary, subtasks: Row[]): Row {
  const ref = { project: tree.root, task: task.code };
  const isIts = (other: { task: string }): boolean => other.task === task.code;
  const steps = tree.steps.filter(isIts);
  const forecast =
    task.worktree !== null && tree.forecasts.kind === 'ready'
      ? tree.forecasts.value.find(isIts)
      : undefined;
  const remarks = [
    stepsRemark(steps),
    forecast ? forecastRemark(forecast) : null,
    task.behind ? `${task.behind} behind` : null,
  ];
  return {
    ...taskRow(tree.root, task, { remarks, forecast, entry: tree.entries.find(isIts) }),
    children: [
      ...troubleRows(ref, task, steps),
      ...requestRows(ref, task).map(withTooltip),
      ...(forecast ? forecastRows(ref, task, forecast) : []),
      ...subtasks,
    ],
    isExpanded: subtasks.length > 0 || steps.some(({ problem }) => problem !== null),
  };
}

function withTooltip({ explanation, children, ...row }: RequestRow): Row {
  return { ...row, tooltip: literalLines(explanation), children: children.map(withTooltip) };
}

/** Without this, a forecast that failed would look like one that found nothing. */
function forecastFailure({ root, forecasts }: TaskTree): Row[] {
  if (forecasts.kind !== 'failed') return [];
  const rows = rowsOrReason(root, rowId(root, 'forecast'), forecasts);
  return rows.map((row) => ({ ...row, label: 'No conflict forecast' }));
}

function finishedRows({ root, ended, endedCount }: TaskTree): Row[] {
  if (endedCount === 0) return [];
  const id = finishedRowId(root);
  const rows = mapReading(ended, ({ items, next }) => [
    ...items.map((task) => ({
      ...taskRow(root, task, { remarks: [ago(task.updatedAt)] }),
      // It may also be above, with its follow-through.
      id: rowId(id, task.id),
    })),
    ...moreRows(root, next, 'lazy.tasks.showMore'),
  ]);
  return [
    {
      id,
      label: 'Finished',
      description: endedCount.toLocaleString('en'),
      icon: { id: 'history' },
      tooltip: 'Accepted and abandoned tasks, the latest first.',
      children: rowsOrReason(root, id, rows),
    },
  ];
}
