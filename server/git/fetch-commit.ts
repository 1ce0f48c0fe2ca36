import type { CommitId } from '../../shared/ids';
import { fetchVariables } from './fetch-branch';
import type { Repository } from './repository';
import { GitError } from './run-git';

const LIMIT_MS = 20_000;

interface Wanted {
  remote: string;
  commit: CommitId;
  /** Refs that may lead to it, for a remote that gives no commit by its id. */
  refs?: readonly string[];
  signal: AbortSignal;
}

/** Whether the repository has the commit, after asking the remote for it if need be. No ref moves. */
export async function obtainCommit(
  repo: Repository,
  { remote, commit, refs = [], signal }: Wanted,
): Promise<boolean> {
  if (!/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(commit)) return false;
  const flags = ['--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--refmap='];
  for (const source of [...refs, commit]) {
    if ((await repo.resolve(commit)) !== null) return true;
    try {
      const git = await repo.remoteGit();
      await git
        .with({ env: await fetchVariables(repo, git) })
        .run(['fetch', ...flags, '--', remote, source], { signal, timeoutMs: LIMIT_MS });
    } catch (error) {
      signal.throwIfAborted();
      // A forge need not keep a commit that was pushed over.
      if (!(error instanceof GitError)) throw error;
    }
  }
  return (await repo.resolve(commit)) !== null;
}

/** Where a ref is on the remote. Null if it is not there. */
export async function remoteRef(
  repo: Repository,
  { remote, ref, signal }: { remote: string; ref: string; signal: AbortSignal },
): Promise<CommitId | null> {
  const git = await repo.remoteGit();
  const output = await git
    .with({ env: await fetchVariables(repo, git) })
    .text(['ls-remote', '--', remote, ref], { timeoutMs: LIMIT_MS, signal });
  const found = output.split('\n').find((line) => line.endsWith(`\t${ref}`));
  return found?.split('\t')[0] ?? null;
}
