import { tickKey } from '../../shared/drafts';
import { useCell } from '../data/cell';
import { useReview, useTaskRead } from '../review/task-scope';

/** How many of the latest report's steps are ticked. Null without any step. */
export function useVerified(): { done: number; total: number } | null {
  const steps = useTaskRead('lazy/reports/get').value?.report?.steps ?? [];
  const ticked = useCell(useReview().ticks.keys);
  const done = steps.filter(({ text }) => ticked.has(tickKey({ kind: 'step', text }))).length;
  return steps.length === 0 ? null : { done, total: steps.length };
}
