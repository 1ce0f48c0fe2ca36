import { STEP_TITLES } from '../../../shared/follow-through';
import { counted } from '../../../shared/plain-text';
import type { PendingStep } from '../../../shared/protocol/follow-through';
import { clockTime } from '../../../shared/time-text';
import { renderProblem } from './failure';
import { indent, paint } from './style';

/** Empty when no follow-through is left. */
export function renderPendingSteps(steps: readonly PendingStep[]): string {
  const codes = new Set(steps.map(({ task }) => task));
  return [...codes]
    .map((code) =>
      [
        paint('bold', `${code} has landed. Still to do:`),
        ...steps.filter(({ task }) => task === code).map(renderStep),
      ].join('\n'),
    )
    .join('\n\n');
}

function renderStep({ title, waitsFor, failures, problem, retryAt }: PendingStep): string {
  if (problem === null) {
    const others = waitsFor.map((step) => STEP_TITLES[step].toLowerCase()).join(' and ');
    return `${paint('yellow', '…')} ${title}${others === '' ? '' : `, after ${others}`}`;
  }
  const retry = retryAt === null ? '' : `; next try at ${clockTime(retryAt)}`;
  const heading = `${paint('red', '✗')} ${title} (${counted(failures, 'failure')}${retry})`;
  return `${heading}\n${indent(renderProblem(problem, paint))}`;
}
