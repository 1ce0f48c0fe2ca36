import type { Params, Result } from '../../shared/protocol/methods';
import { isActive, awaitsPerson, OPEN } from '../../shared/task-status';
import { tagsFrom } from '../../shared/task-tag';
import type { ConfigFile } from '../config/config-file';
import type { ProjectLayout } from '../home/layout';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { summarizeForMenus } from './summary';

const FILTERS = {
  open: () => true,
  all: () => true,
  active: isActive,
  blocked: awaitsPerson,
  following: ({ afterTask }: Task) => afterTask !== null,
};

/** A filtered page can be short, or even empty, and still have a `next`. */
export function listTasks(
  { store, layout, configFile }: { store: Store; layout: ProjectLayout; configFile: ConfigFile },
  { filter, tags, cursor, limit }: Params<'lazy/tasks/list'>,
): Result<'lazy/tasks/list'> {
  const statuses = filter === 'all' ? null : OPEN;
  const found = store.tasks.list(statuses, Number(cursor ?? 0), limit + 1, tagsFrom(tags));
  const tasks = found.slice(0, limit);
  const { config } = configFile.read();
  return {
    items: tasks.filter(FILTERS[filter]).map((task) => summarizeForMenus(layout, config, task)),
    next: found.length > limit ? String(tasks.at(-1)?.seq) : null,
  };
}

export function listEndedTasks(
  { store, layout, configFile }: { store: Store; layout: ProjectLayout; configFile: ConfigFile },
  { cursor, limit }: Params<'lazy/tasks/ended'>,
): Result<'lazy/tasks/ended'> {
  const [updatedAt = Number.MAX_SAFE_INTEGER, seq = 0] = cursor?.split('-').map(Number) ?? [];
  const found = store.tasks.ended({ updatedAt, seq }, limit + 1);
  const last = found.length > limit ? found[limit - 1] : undefined;
  const { config } = configFile.read();
  return {
    items: found.slice(0, limit).map((task) => summarizeForMenus(layout, config, task)),
    next: last === undefined ? null : `${last.updatedAt}-${last.seq}`,
  };
}
