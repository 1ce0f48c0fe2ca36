import type { ReportSection } from './protocol/reports';
import type { ReviewSource } from './review';
import type { Usage } from './turn';

export const SECTION_TITLES: Record<ReportSection['kind'], string> = {
  behavior_change: 'What behaves differently',
  capabilities_lost: 'What no longer works',
  how_to_verify: 'How to verify',
  implementation: 'Implementation',
  what_was_done: 'What was done',
  commentary: 'Commentary',
};

export const REVIEW_TITLES: Record<ReviewSource, string> = {
  low_high: 'Self-review',
  separate: 'Review',
  requested: 'Requested review',
};

export function usageText(usage: Usage | null): string {
  if (usage === null) return 'tokens not recorded';
  const figures = [
    [usage.inputTokens, 'in'],
    [usage.outputTokens, 'out'],
    [usage.cacheReadTokens, 'cache read'],
    [usage.cacheWriteTokens, 'cache written'],
  ] as const;
  const known = figures.flatMap(([count, name]) =>
    count === null ? [] : `${count.toLocaleString('en')} ${name}`,
  );
  return `tokens: ${known.join(' / ') || 'not recorded'}`;
}
