import type { CommitId, TaskId } from '../../shared/ids';
import { DURABLE } from './environment';
import { LAZY_IDENTITY } from './identity';
import type { Repository } from './repository';

/** Keeps a commit that a task's records name from git's garbage collection, for good. */
export async function keepCommit(repo: Repository, task: TaskId, commit: CommitId): Promise<void> {
  // Two callers may be writing the same ref at once.
  const config = { ...DURABLE, 'core.filesRefLockTimeout': '5000' };
  const git = (await repo.git()).with({ config });
  await git.run(['update-ref', `refs/lazy/tasks/${task}/anchors/${commit}`, commit]);
}

/** Gives a tree a commit that is on no branch, so that it can be kept and followed like one. */
export async function commitOfTree(
  repo: Repository,
  tree: string,
  parent: CommitId,
): Promise<CommitId> {
  const git = (await repo.git()).with({ env: LAZY_IDENTITY, config: DURABLE });
  return git.text(['commit-tree', '--no-gpg-sign', '-m', 'As reviewed', '-p', parent, tree]);
}
