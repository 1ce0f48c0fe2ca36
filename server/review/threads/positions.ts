import type { AnchorPosition } from '../../../shared/anchor';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Thread } from '../../store/thread-table';
import type { WorkspaceOf } from '../../tasks/current-head';
import { locateAnchors } from '../anchors/anchors';

export interface ThreadCollaborators {
  store: Store;
  repository: Repository;
  workspaceOf: WorkspaceOf;
}

/** Where the threads that are on lines stand now, by thread id. */
export async function positionsOf(
  collaborators: ThreadCollaborators,
  task: Task,
  threads: readonly Thread[],
): Promise<Map<number, AnchorPosition | undefined>> {
  const onLines = threads.flatMap(({ id, lines }) => (lines === null ? [] : [{ id, lines }]));
  if (onLines.length === 0) return new Map();
  const anchors = onLines.map(({ lines }) => lines);
  const positions = await locateAnchors(collaborators, task, anchors);
  return new Map(onLines.map(({ id }, index) => [id, positions[index]]));
}
