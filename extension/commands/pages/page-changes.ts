import type { TaskSummary } from '../../../shared/protocol/tasks';
import type { Change } from '../../../shared/wire';
import { type Changes, touches } from '../../../shared/changes';
import type { Page } from './page-path';

const PAGE_AREAS: Record<Page['kind'], readonly Change['area'][]> = {
  task: ['task', 'turn', 'note', 'report', 'review', 'artifact', 'accept'],
  check: ['task', 'accept'],
  forecast: ['accept'],
  artifact: [],
};

/** Whether the page has to be read again. */
export function outdates(
  changes: Changes,
  page: Page,
  open: readonly Pick<TaskSummary, 'id' | 'code'>[],
): boolean {
  const areas = PAGE_AREAS[page.kind];
  if (page.kind === 'forecast' || changes === 'all') return touches(changes, areas);
  const own = open.find(({ code }) => code === page.task);
  if (own !== undefined) return touches(changes, areas, own.id);
  // The id of an ended task is not at hand, but it is none of the open ones.
  const mayBeOwn = ({ task }: Change): boolean => !open.some(({ id }) => id === task);
  return touches(changes.filter(mayBeOwn), areas);
}
