import { counted } from './plain-text';
import type { Counter, Figure } from './token-sums';

export const NOT_RECORDED = 'not recorded';

export const COUNTER_LABELS: Record<Counter, string> = {
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
};

export const LOWER_BOUND_NOTE = '≥ marks a sum of which a part was not recorded.';

export function numberText(number: number): string {
  return number.toLocaleString('en-US');
}

export function figureText({ tokens, isPartial }: Figure): string {
  return tokens === null ? NOT_RECORDED : `${isPartial ? '≥ ' : ''}${numberText(tokens)}`;
}

export function scopeText(scope: { task: string; subtree: boolean; descendants: number }): string {
  if (scope.descendants === 0) return scope.task;
  const below = counted(scope.descendants, 'task');
  return scope.subtree
    ? `${scope.task} and the ${below} nested under it`
    : `${scope.task} only, without the ${below} nested under it`;
}

export function reportedText({
  turns,
  reportedTurns,
}: Record<'turns' | 'reportedTurns', number>): string {
  return `${reportedTurns} of ${counted(turns, 'agent turn')} reported usage`;
}
