import type { Params, Result } from '../../shared/protocol/methods';
import { awaitsPerson, OPEN } from '../../shared/task-status';
import type { ConfigFile } from '../config/config-file';
import type { ProjectLayout } from '../home/layout';
import type { Store } from '../store/store';
import { isoTime, summarizeForMenus } from '../tasks/summary';
import { askRoute } from './threads/ask-route';

const TASKS_PER_PAGE = 200;

/** A page can be short, or even empty, and still have a `next`. */
export function listReviewQueue(
  { store, layout, configFile }: { store: Store; layout: ProjectLayout; configFile: ConfigFile },
  { cursor }: Params<'lazy/tasks/reviewQueue'>,
): Result<'lazy/tasks/reviewQueue'> {
  const found = store.tasks.list(OPEN, Number(cursor ?? 0), TASKS_PER_PAGE + 1);
  const tasks = found.slice(0, TASKS_PER_PAGE);
  const { config } = configFile.read();
  return {
    items: tasks.filter(awaitsPerson).map((task) => ({
      ...summarizeForMenus(layout, config, task),
      since: isoTime(store.tasks.statusSince(task.id)),
      lastActive: isoTime(store.turns.lastAgentEnd(task.id) ?? store.tasks.statusSince(task.id)),
      answersFrom: askRoute(task).route,
      pendingAsks: store.threads.pendingAskCount(task.id),
      descendants: store.tasks.descendantCount(task.code),
      queuedComments: store.threads.pendingCommentCount(task.id),
      blockingItems: store.raised.openBlocking(task.id).length,
    })),
    next: found.length > TASKS_PER_PAGE ? String(tasks.at(-1)?.seq) : null,
  };
}
