import type { CommitId, RepoPath } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { cleanCommitMessage } from './commit-message';
import { diskRefusal } from './disk-faults';
import { DURABLE } from './environment';
import { authorVariables, type Identity, identityVariables } from './identity';
import { makeCommit } from './make-commit';
import { mergeNaturally, mergeOnBase } from './merge-trees';
import type { Repository } from './repository';
import { GitError, type Git } from './run-git';
import { commitChanges } from './tree-changes';

export type Squash =
  | { kind: 'built'; commit: CommitId }
  | { kind: 'conflict'; files: RepoPath[] }
  | { kind: 'empty' };

interface SquashRequest {
  base: CommitId;
  head: CommitId;
  onto: CommitId;
  message: string;
  /** By default the user, who is the committer in any case. */
  author?: Identity | null;
}

/** Long enough to answer a passphrase dialog or touch a key. */
const SIGNING_TIMEOUT_MS = 120_000;

/** One commit on `onto` with what changed from `base` to `head`. No ref or checkout is touched. */
export function buildSquash(repo: Repository, request: SquashRequest): Promise<Squash> {
  return mergeAndCommit(repo, request).catch((error: unknown) => {
    throw diskRefusal(error, repo.commonDir) ?? error;
  });
}

async function mergeAndCommit(repo: Repository, request: SquashRequest): Promise<Squash> {
  const { base, head, onto } = request;
  const input = cleanCommitMessage(request.message);
  const git = (await gitAsUser(repo)).with({ env: authorVariables(request.author) });
  const isSigned = (await repo.settings()).isOn('commit.gpgsign');
  const commitOf = (tree: string): string[] => ['commit-tree', '-p', onto, tree];
  // The usual case takes one process less, since the publish needs this list of changes anyway.
  if (!isSigned && base !== onto && repo.isKnownSoleBase(base, onto, head)) {
    const { isClean, conflicts, tree } = await mergeNaturally(repo, [onto, head]);
    if (!isClean) return { kind: 'conflict', files: conflicts };
    const commit = await git.text(commitOf(tree), { input });
    const isEmpty = (await commitChanges(repo, onto, commit)).length === 0;
    return isEmpty ? { kind: 'empty' } : { kind: 'built', commit };
  }
  // With nothing to merge the tree is known, and a commit that turns out empty is only garbage.
  const [merged, early] = await Promise.all([
    mergeOnBase(repo, { base, ours: onto, theirs: head }),
    base === onto && !isSigned ? git.text(commitOf(`${head}^{tree}`), { input }) : null,
  ]);
  if (!merged.isClean) return { kind: 'conflict', files: merged.conflicts };
  if (merged.tree === merged.oursTree) return { kind: 'empty' };

  const args = commitOf(merged.tree);
  if (!isSigned) return { kind: 'built', commit: early ?? (await git.text(args, { input })) };
  try {
    const commit = await git.text([...args, '-S'], { input, timeoutMs: SIGNING_TIMEOUT_MS });
    return { kind: 'built', commit };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new Refusal('signing_failed', `git could not sign the commit: ${error.detail}.`, {
      next: 'Unlock your signing key in its agent, since lazy cannot prompt, or turn commit.gpgSign off.',
      command: "git commit-tree -S -m test 'HEAD^{tree}'",
    });
  }
}

/** A head for a reopened task: the squash's files, with both the task's history and the target's. */
export function buildReopenCommit(
  repo: Repository,
  { acceptedHead, squash }: { acceptedHead: CommitId; squash: CommitId },
): Promise<CommitId> {
  const message = 'Reopen after accept';
  return makeCommit(repo, { files: squash, parents: [acceptedHead, squash], message });
}

async function gitAsUser(repo: Repository): Promise<Git> {
  const git = await repo.git();
  return git.with({ env: identityVariables(await repo.settings(), git.env), config: DURABLE });
}
