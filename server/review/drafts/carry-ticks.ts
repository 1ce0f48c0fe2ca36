import { tickKey } from '../../../shared/drafts';
import type { FileChange } from '../../../shared/file-change';
import type { TaskId } from '../../../shared/ids';
import type { Tick } from '../../../shared/protocol/drafts';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { ChangeRange } from '../../tasks/change-range';
import { changesIn } from '../diff/change-list';

/**
 * Keeps the ticks on files that a merge changed around the task's own change. The merge from
 * `before` to `after` must have been clean, since that is what makes the change the same.
 */
export async function carryTicks(
  { store, repository }: { store: Store; repository: Repository },
  { id }: { id: TaskId },
  before: ChangeRange,
  after: ChangeRange,
): Promise<void> {
  if (before.from === before.to) return;
  const [earlier, later] = await Promise.all([
    changesIn(repository, before),
    changesIn(repository, after),
  ]);
  const now = new Map(later.map((change) => [change.path, tickOn(change)]));
  const upstream = earlier.every(({ path }) => now.has(path))
    ? []
    : await changesIn(repository, { from: before.from, to: after.from });
  const renamed = new Map(upstream.map(({ oldPath, path }) => [oldPath, path]));

  store.transaction(() => {
    for (const change of earlier) {
      const tick = tickOn(change);
      const successor = now.get(renamed.get(change.path) ?? change.path);
      if (successor === undefined || tickKey(successor) === tickKey(tick)) continue;
      store.drafts.carryTick(id, tick, successor);
    }
  });
}

function tickOn({ path, oldBlob, newBlob }: FileChange): Tick {
  return { kind: 'file', path, oldBlob, newBlob };
}
