import type { AwaitedMerges } from '../git/start-point';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

/** What a forge has merged into a target, and the local branch has yet to take in. */
export function awaitedMerges(
  store: Store,
  { target, base }: Pick<Task, 'target' | 'base'>,
): AwaitedMerges {
  const commits = store.steps
    .list(null)
    .filter((step) => step.name === 'update_target' && step.target === target)
    .flatMap((step) => store.accepts.get(step.accept).squash ?? []);
  return { commits, base };
}
