import type { CommitId, RepoPath } from '../../shared/ids';
import { cleanCommitMessage } from './commit-message';
import { DURABLE } from './environment';
import { identityVariables } from './identity';
import { mergeOnBase } from './merge-trees';
import type { Repository } from './repository';

export type SyncCommit =
  { kind: 'built'; commit: CommitId } | { kind: 'conflict'; files: RepoPath[] };

/**
 * A head that has `tip` and, on top of it, what changed from `base` to `head`. That is `head`
 * itself if it has `tip` already. No ref or checkout is touched.
 */
export async function buildSyncCommit(
  repo: Repository,
  request: { base: CommitId; head: CommitId; tip: CommitId; message: string },
): Promise<SyncCommit> {
  const { head, tip } = request;
  const shared = await repo.mergeBase(tip, head);
  if (shared === tip) return { kind: 'built', commit: head };
  // With no commits of its own the branch needs no merge, and then still has none.
  if (shared === head && head === request.base) return { kind: 'built', commit: tip };

  // Later than the recorded base if someone merged the target in by hand. Never earlier: what a
  // rewritten target has dropped would otherwise become the task's own change.
  const isLater = shared !== null && (await repo.isAncestor(request.base, shared));
  const base = isLater ? shared : request.base;
  const merged = await mergeOnBase(repo, { base, ours: head, theirs: tip });
  if (!merged.isClean) return { kind: 'conflict', files: merged.conflicts };

  const git = await repo.git();
  const commit = await git
    .with({ env: identityVariables(await repo.settings(), git.env), config: DURABLE })
    .text(['commit-tree', '--no-gpg-sign', '-p', head, '-p', tip, merged.tree], {
      input: cleanCommitMessage(request.message),
    });
  return { kind: 'built', commit };
}
