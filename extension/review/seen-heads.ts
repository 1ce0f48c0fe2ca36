import type { CommitId } from '../../shared/ids';
import type { TaskRef } from '../task-ref';

export interface SeenHead extends TaskRef {
  head: CommitId;
  /** Whether the person opened a diff of it, or only asked for its list of files. */
  in: 'diff' | 'list';
}

const TASKS_KEPT = 500;

export function seenHeadOf(seen: readonly SeenHead[], ref: TaskRef): SeenHead | undefined {
  return seen.find(({ project, task }) => project === ref.project && task === ref.task);
}

/** Once a diff has been read, a glance at a later list of files does not stand in for another. */
export function withSeen(seen: readonly SeenHead[], sighting: SeenHead): readonly SeenHead[] {
  const earlier = seenHeadOf(seen, sighting);
  if (earlier?.in === 'diff' && sighting.in === 'list') return seen;
  return [sighting, ...seen.filter((each) => each !== earlier)].slice(0, TASKS_KEPT);
}
