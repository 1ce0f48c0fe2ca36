import type { CommitId } from '../../shared/ids';
import type { Repository } from './repository';
import { GitError } from './run-git';

const LIMIT_MS = 20_000;

/** Whether the repository has the commit, after asking the remote for it if need be. No ref moves. */
export async function obtainCommit(
  repo: Repository,
  { remote, commit, signal }: { remote: string; commit: CommitId; signal: AbortSignal },
): Promise<boolean> {
  if (!/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(commit)) return false;
  if ((await repo.resolve(commit)) !== null) return true;
  const flags = ['--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--refmap='];
  try {
    const git = await repo.remoteGit();
    await git.run(['fetch', ...flags, '--', remote, commit], { signal, timeoutMs: LIMIT_MS });
  } catch (error) {
    signal.throwIfAborted();
    // A forge need not keep a commit that was pushed over.
    if (!(error instanceof GitError)) throw error;
  }
  return (await repo.resolve(commit)) !== null;
}
