import { limitLines } from '../../../shared/limits-wording';
import { counted } from '../../../shared/plain-text';
import type { UsageLimits } from '../../../shared/protocol/usage-limits';
import { paint } from './style';

/** Not a table, which would cut the figures in a narrow terminal. */
export function renderLimits(limits: UsageLimits): string {
  const lines = limitLines(limits);
  const width = Math.max(...lines.map(({ label }) => label.length)) + 2;
  const { more } = limits.tasks;
  return [
    ...lines.flatMap(({ label, text, isReached, note, waiting }) => [
      paint('bold', label.padEnd(width)) + (isReached ? paint('yellow', text) : text),
      ...[note, waiting.length === 0 ? null : `Waiting: ${waiting.join(', ')}`].flatMap((detail) =>
        detail === null ? [] : ' '.repeat(width) + detail,
      ),
    ]),
    ...(more === 0 ? [] : [paint('dim', `… and ${counted(more, 'more task')}`)]),
  ].join('\n');
}
