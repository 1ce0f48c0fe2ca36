import type { CommitId, RepoPath } from '../../../shared/ids';
import { mergeOnBase } from '../../git/merge-trees';
import type { Repository } from '../../git/repository';

export interface Replayed {
  tree: string;
  conflicts: RepoPath[];
}

/**
 * What the branch would hold if nothing but syncs had happened since it was at `earlier`. Null if
 * git no longer has those commits, as after a branch was rewritten by hand.
 */
export async function replayOnBase(
  repository: Repository,
  earlier: { base: CommitId; head: CommitId },
  base: CommitId,
): Promise<Replayed | null> {
  const found = await Promise.all([earlier.base, earlier.head].map((id) => repository.resolve(id)));
  if (found.includes(null)) return null;
  if (earlier.base === base) return { tree: earlier.head, conflicts: [] };
  return mergeOnBase(repository, { base: earlier.base, ours: earlier.head, theirs: base });
}
