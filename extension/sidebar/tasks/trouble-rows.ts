import { STEP_TITLES } from '../../../shared/follow-through';
import { counted } from '../../../shared/plain-text';
import type { PendingStep } from '../../../shared/protocol/follow-through';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import type { Problem } from '../../../shared/refusal';
import { clockTime } from '../../../shared/time-text';
import type { TaskRef } from '../../task-ref';
import { problemMarkdown } from '../../ui/markdown-text';
import { dotted, type Row, rowId } from '../tree/row';

/** Why a task is not getting on, and what is left to do after its accept. */
export function troubleRows(
  ref: TaskRef,
  { id, problem }: TaskSummary,
  steps: PendingStep[],
): Row[] {
  const parentId = rowId(ref.project, id);
  const rows = steps.map((step, at) => ({
    ...stepRow(rowId(parentId, 'step', at), ref, step),
    subject: { ref },
  }));
  if (problem === null || steps.some((step) => step.problem?.message === problem.message))
    return rows;
  return [
    { id: rowId(parentId, 'problem'), label: problem.message, ...failure(ref, problem) },
    ...rows,
  ];
}

export function stepsRemark(steps: PendingStep[]): string | null {
  if (steps.length === 0) return null;
  const failing = steps.filter(({ problem }) => problem !== null).length;
  return failing > 0
    ? `${counted(failing, 'step')} failing`
    : `${counted(steps.length, 'step')} to go`;
}

function stepRow(id: string, ref: TaskRef, step: PendingStep): Row {
  const { title: label, problem, failures, retryAt, waitsFor } = step;
  if (problem === null) {
    const others = waitsFor.map((name) => STEP_TITLES[name].toLowerCase()).join(' and ');
    if (others === '') return { id, label, icon: { id: 'loading~spin' } };
    return { id, label, icon: { id: 'watch' }, description: `after ${others}` };
  }
  return {
    id,
    label,
    description: dotted(
      counted(failures, 'failure'),
      retryAt && `next try at ${clockTime(retryAt)}`,
    ),
    contextValue: 'step:failed:',
    ...failure(ref, problem),
  };
}

function failure(ref: TaskRef, problem: Problem): Partial<Row> {
  return {
    icon: { id: 'error', color: 'list.errorForeground' },
    tooltip: problemMarkdown(problem),
    onClick: { command: 'lazy.tasks.showProblem', argument: { ref, problem } },
  };
}
