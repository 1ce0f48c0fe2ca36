import type { Params, Result } from '../../../shared/protocol/methods';
import type { ProjectLayout } from '../../home/layout';
import type { Store } from '../../store/store';
import { subtaskView, summarize } from '../summary';

const CLUSTERS_PER_PAGE = 25;
const SUBTASKS_LISTED = 200;

export function listClusters(
  { store, layout }: { store: Store; layout: ProjectLayout },
  { filter, cursor }: Params<'lazy/clusters/list'>,
): Result<'lazy/clusters/list'> {
  const before = Number(cursor ?? Number.MAX_SAFE_INTEGER);
  const found = store.tasks.clusters(filter, before, CLUSTERS_PER_PAGE + 1);
  const clusters = found.slice(0, CLUSTERS_PER_PAGE);
  return {
    items: clusters.map((cluster) => ({
      ...summarize(layout, cluster),
      subtasks: store.tasks.children(cluster.code, SUBTASKS_LISTED).map(subtaskView),
    })),
    next: found.length > CLUSTERS_PER_PAGE ? String(clusters.at(-1)?.seq) : null,
  };
}
