import type { CommitId } from '../../shared/ids';
import type { Variables } from '../home/pick-environment';
import { cleanCommitMessage } from './commit-message';
import { DURABLE } from './environment';
import { identityVariables } from './identity';
import type { Repository } from './repository';

export interface NewCommit {
  /** A tree, or a commit whose files these are. */
  files: string;
  parents: readonly CommitId[];
  message: string;
  /** `GIT_AUTHOR_*`. By default the author is the user. */
  author?: Variables;
}

/** A commit for a task's branch, where nothing is signed. No ref or checkout is touched. */
export async function makeCommit(
  repo: Repository,
  { files, parents, message, author }: NewCommit,
): Promise<CommitId> {
  const git = await repo.git();
  const env = { ...identityVariables(await repo.settings(), git.env), ...author };
  const args = ['--no-gpg-sign', ...parents.flatMap((id) => ['-p', id]), `${files}^{tree}`];
  return git
    .with({ env, config: DURABLE })
    .text(['commit-tree', ...args], { input: cleanCommitMessage(message) });
}
