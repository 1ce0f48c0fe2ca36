import type { CommitId } from '../../shared/ids';
import { explainConflicts, type MergeConflict } from '../../shared/merge-conflict';
import { changedFiles } from './diff';
import { makeCommit } from './make-commit';
import { mergeOnBase } from './merge-trees';
import type { Repository } from './repository';

export interface SyncCommit {
  commit: CommitId;
  /** If there are any, the commit holds their markers, and is not for a branch to point to. */
  conflicts: MergeConflict[] | null;
}

export interface SyncCommitRequest {
  base: CommitId;
  head: CommitId;
  tip: CommitId;
  message: string;
}

/**
 * A head that has `tip` and, on top of it, what changed from `base` to `head`. That is `head`
 * itself if it has `tip` already. No ref or checkout is touched.
 */
export async function buildSyncCommit(
  repo: Repository,
  request: SyncCommitRequest,
): Promise<SyncCommit> {
  const { head, tip } = request;
  const shared = await repo.mergeBase(tip, head);
  if (shared === tip) return { commit: head, conflicts: null };
  // With no commits of its own the branch needs no merge, and then still has none.
  if (shared === head && head === request.base) return { commit: tip, conflicts: null };

  // Later than the recorded base if someone merged the target in by hand. Never earlier: what a
  // rewritten target has dropped would otherwise become the task's own change.
  const isLater = shared !== null && (await repo.isAncestor(request.base, shared));
  const base = isLater ? shared : request.base;
  const merged = await mergeOnBase(repo, { base, ours: head, theirs: tip });

  const { message } = request;
  const commit = await makeCommit(repo, { files: merged.tree, parents: [head, tip], message });
  if (merged.isClean) return { commit, conflicts: null };
  const [ours, theirs] = await Promise.all([
    changedFiles(repo, base, head),
    changedFiles(repo, base, tip),
  ]);
  return { commit, conflicts: explainConflicts(merged.conflicts, { ours, theirs }) };
}

/** Whether a merge of `tip` has been committed on the way from `from` to `head`. */
export async function hasMerged(
  repo: Repository,
  { from, head, tip }: Record<'from' | 'head' | 'tip', CommitId>,
): Promise<boolean> {
  if (from === head) return false;
  const git = await repo.git();
  return (await git.text(['rev-list', '--parents', head, `^${from}`, '--'])).includes(tip);
}
