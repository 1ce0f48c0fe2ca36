import { counted, oneLine, plainText } from '../../../shared/plain-text';
import type { TaskForecast } from '../../../shared/protocol/forecast';
import type { CheckRun } from '../../../shared/protocol/merge';
import { clockTime } from '../../../shared/time-text';
import { safeInline } from '../../ui/safe-markdown';
import { blocks, bullets } from '../../ui/markdown-text';
import { problemBlock, taskLink } from './task-page';

/** Plain text, like the output that it holds. */
export function checkPage(task: string, run: CheckRun | null): string {
  if (run === null) {
    return `${task} has not been checked. If automation.accept_check is set, an accept runs it.\n`;
  }
  const verdict = run.failure === null ? 'passed' : 'failed';
  const when = `at ${clockTime(run.endedAt)}, on ${run.commit.slice(0, 7)}`;
  return `${blocks(
    `The check of ${task} ${verdict} ${when}.${run.isCurrent ? '' : ' The task has changed since.'}`,
    `$ ${oneLine(run.command)}`,
    plainText(run.output).trimEnd(),
    plainText(run.ending ?? ''),
  )}\n`;
}

export function forecastPage(forecasts: readonly TaskForecast[]): string {
  const clean = forecasts.filter((forecast) => findingsOf(forecast) === '');
  return blocks(
    '# Conflict forecast',
    forecasts.length === 0
      ? 'No open task has started, so there is nothing to merge.'
      : 'What an accept would run into now. Only committed work counts.',
    ...forecasts
      .filter((forecast) => !clean.includes(forecast))
      .map((forecast) => blocks(`## ${taskLink(forecast.task)}`, findingsOf(forecast))),
    clean.length === 0
      ? ''
      : blocks('## No conflict', bullets(clean.map(({ task }) => taskLink(task)))),
  );
}

function findingsOf({ target, withTarget, withTasks, problem }: TaskForecast): string {
  if (problem !== null) return blocks('No forecast.', problemBlock(problem));
  return bullets([
    ...(withTarget ? [`**Conflicts with ${safeInline(target)}** in ${filesText(withTarget)}`] : []),
    ...withTasks.map(
      (other) => `If ${taskLink(other.task)} lands first, conflicts in ${filesText(other)}`,
    ),
  ]);
}

function filesText({ files, count }: NonNullable<TaskForecast['withTarget']>): string {
  const named = files.map((file) => `<code>${safeInline(file)}</code>`).join(', ');
  return count > files.length
    ? `${named} and ${counted(count - files.length, 'more file')}`
    : named;
}
