import type { BranchName } from '../../shared/ids';
import { branchRef } from './branch-name';
import { NO_SSH_PROMPTS } from './environment';
import { explainOutput } from './explain-output';
import type { Repository } from './repository';
import { GitError } from './run-git';

const TIMEOUT_MS = 30_000;

/** Why the remote would not take a push, or null if it would. It signs in, and changes nothing. */
export async function whyNoPush(
  repo: Repository,
  remote: string,
  branch: BranchName,
): Promise<string | null> {
  const git = (await repo.remoteGit()).with({
    env: NO_SSH_PROMPTS,
    config: { [`remote.${remote}.mirror`]: 'false', 'push.recurseSubmodules': 'no' },
  });
  try {
    const { code, stdout, stderr } = await git.run(
      [
        'push',
        '--dry-run',
        '--porcelain',
        '--no-verify',
        '--',
        remote,
        `HEAD:${branchRef(branch)}`,
      ],
      { timeoutMs: TIMEOUT_MS, expect: [0, 1, 128] },
    );
    // A verdict on the branch, even against it, comes only after the remote has let git in.
    return code === 0 || /^!\t/m.test(stdout.toString()) ? null : explainOutput(stderr);
  } catch (error) {
    if (error instanceof GitError) return error.detail;
    throw error;
  }
}
