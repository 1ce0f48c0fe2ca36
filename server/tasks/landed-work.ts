import type { CommitId } from '../../shared/ids';
import type { Repository } from '../git/repository';
import type { Accept } from '../store/accept-table';
import type { Place } from '../store/move-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { undoingOf } from './reverted';
import { parentOf } from './tree';

interface Collaborators {
  store: Store;
  repository: Repository;
}

/** `lostWith` is the task, this one or an ancestor, with which the work has left every live branch. */
export type Whereabouts =
  | { kind: 'live'; place: Place }
  | { kind: 'reverted' | 'closed' | 'dropped'; lostWith: Task };

/**
 * Follows what an accept landed up the tree, through each parent that has been accepted since.
 * Whether the accept itself was reverted is for `undoingOf` to say.
 */
export async function whereIsWork(
  collaborators: Collaborators,
  task: Task,
  accept: Accept,
): Promise<Whereabouts> {
  const { store, repository } = collaborators;
  const parent = parentOf(store, task);
  const heads = [await repository.branchTip(task.target), ...earlierHeads(store, parent)];
  if (!(await anyContains(repository, heads, accept.squash))) {
    return { kind: 'dropped', lostWith: task };
  }
  const here: Whereabouts = { kind: 'live', place: { parent: task.parent, target: task.target } };
  if (parent === null) return here;

  let above: Whereabouts | null = null;
  for (const landing of store.reverts.landingsOf(parent.id, accept.id)) {
    above =
      undoingOf(store, landing) === null
        ? await whereIsWork(collaborators, parent, store.accepts.get(landing))
        : { kind: 'reverted', lostWith: parent };
    if (above.kind === 'live') return above;
  }
  if (parent.status === 'abandoned') return { kind: 'closed', lostWith: parent };
  // A parent that was reopened has whatever its target lost back on its own branch.
  return parent.status === 'complete' && above !== null ? above : here;
}

/** Names the commit from just before an accept's work. A forge's rebase lands more than one. */
export function filesBefore({ request, targetBefore }: Accept, squash: CommitId): string {
  return request !== null && targetBefore !== null ? targetBefore : `${squash}^`;
}

/** A parent's branch goes when it ends, and a move can replace its commits. */
function earlierHeads(store: Store, parent: Task | null): (CommitId | null)[] {
  if (parent === null) return [];
  return [parent.head, ...store.moves.made(parent.id).map(({ from }) => from)];
}

async function anyContains(
  repository: Repository,
  heads: readonly (CommitId | null)[],
  commit: CommitId | null,
): Promise<boolean> {
  // Once no branch has it, git may have collected it.
  if (commit === null || (await repository.resolve(commit)) === null) return false;
  for (const head of new Set(heads)) {
    if (head !== null && (await repository.isAncestor(commit, head))) return true;
  }
  return false;
}
