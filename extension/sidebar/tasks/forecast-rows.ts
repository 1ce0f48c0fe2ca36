import { counted } from '../../../shared/plain-text';
import type { TaskForecast } from '../../../shared/protocol/forecast';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import type { TaskRef } from '../../task-ref';
import { contextValue } from '../context-value';
import { blocks, fileBullets, literal, problemMarkdown } from '../../ui/markdown-text';
import { type Row, rowId } from '../tree/row';

const CONFLICTS_IN_TOOLTIP = 3;

interface Conflict {
  /** The other task. Null for the target. */
  task: string | null;
  title: string;
  files: string[];
  count: number;
}

/** A few words for the task's own row, or null if nothing is in its way. */
export function forecastRemark({ target, withTarget, withTasks }: TaskForecast): string | null {
  if (withTarget !== null) return `conflicts with ${target}`;
  const [first, ...others] = withTasks;
  if (first === undefined) return null;
  return `would conflict with ${others.length === 0 ? first.task : counted(withTasks.length, 'task')}`;
}

export function forecastMarkdown(forecast: TaskForecast): string {
  const conflicts = conflictsOf(forecast);
  const more = conflicts.length - CONFLICTS_IN_TOOLTIP;
  return blocks(
    ...conflicts
      .slice(0, CONFLICTS_IN_TOOLTIP)
      .map(({ title, files, count }) => blocks(`**${literal(title)}**`, fileBullets(files, count))),
    more > 0 && `And with ${counted(more, 'more task')}.`,
  );
}

/** A row for each conflict, with its files below it. */
export function forecastRows(ref: TaskRef, task: TaskSummary, forecast: TaskForecast): Row[] {
  const idOf = (name: string): string => rowId(ref.project, task.id, 'forecast', name);
  if (forecast.problem !== null) {
    const { problem } = forecast;
    const text = { description: problem.message, tooltip: problemMarkdown(problem) };
    return [{ id: idOf(''), label: 'No conflict forecast', icon: { id: 'question' }, ...text }];
  }
  return conflictsOf(forecast).map((conflict) => {
    const id = idOf(conflict.task ?? ':target');
    const isWithTarget = conflict.task === null;
    return {
      id,
      label: conflict.title,
      description: counted(conflict.count, 'file'),
      icon: {
        id: 'warning',
        color: isWithTarget ? 'list.errorForeground' : 'list.warningForeground',
      },
      tooltip: isWithTarget
        ? 'An accept would be refused now. Sync the task to have its agent resolve this.'
        : 'Whichever of the two lands second will need a sync.',
      contextValue: contextValue(
        'conflict',
        isWithTarget && task.actions.includes('sync') && 'syncable',
      ),
      subject: { ref },
      children: fileRows(id, ref, conflict),
      isExpanded: isWithTarget,
    };
  });
}

function fileRows(parentId: string, ref: TaskRef, { files, count }: Conflict): Row[] {
  const rows = files.map((file): Row => {
    const cut = file.lastIndexOf('/');
    return {
      id: rowId(parentId, 'file', file),
      label: file.slice(cut + 1),
      description: file.slice(0, Math.max(cut, 0)),
      icon: { id: 'diff' },
      tooltip: literal(file),
      onClick: { command: 'lazy.openFileDiff', argument: { ref, file } },
    };
  });
  if (count <= files.length) return rows;
  return [
    ...rows,
    { id: rowId(parentId, 'more'), label: `and ${counted(count - files.length, 'more file')}` },
  ];
}

function conflictsOf({ target, withTarget, withTasks }: TaskForecast): Conflict[] {
  return [
    ...(withTarget ? [{ ...withTarget, task: null, title: `Conflicts with ${target}` }] : []),
    ...withTasks.map((other) => ({ ...other, title: `Would conflict with ${other.task}` })),
  ];
}
