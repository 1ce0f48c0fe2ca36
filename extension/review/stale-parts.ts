import type { Change } from '../../shared/wire';
import type { Part } from './snapshot';

export type Stale = Part | 'gates';

const BY_AREA: Partial<Record<Change['area'], Stale[]>> = {
  task: ['task'],
  turn: ['gates'],
  draft: ['ticks'],
  thread: ['threads', 'gates'],
  raised: ['blockingItems', 'gates'],
  report: ['regions', 'list', 'steps'],
  protected: ['protectedFiles', 'gates'],
  config: ['protectedFiles', 'gates', 'services'],
  denial: ['denials'],
  service: ['services'],
  review: ['findings', 'list', 'gates'],
  accept: ['gates'],
};

/** What to read again after some changes, beside what `standingOf` covers. */
export function staleParts(changes: readonly Change[], taskId: string): Stale[] {
  // Another task's accept moves this one up in the merge queue.
  const relevant = changes.filter(
    ({ area, task }) => task === null || task === taskId || area === 'accept',
  );
  return [...new Set(relevant.flatMap(({ area }) => BY_AREA[area] ?? []))];
}
