import type { CommitId } from '../../shared/ids';
import type { Repository } from './repository';

export interface AuthoredCommit {
  id: CommitId;
  author: string;
  subject: string;
}

/** Each list holds the newest commits of the branch's own line, oldest first. */
export interface BranchMove {
  added: AuthoredCommit[];
  /** What an amend, a reset or a rebase took off the branch. */
  dropped: AuthoredCommit[];
}

/** What moving a branch did to it. Commits that `upstream` has are nobody's work on the branch. */
export async function readBranchMove(
  repo: Repository,
  { from, to, upstream }: { from: CommitId; to: CommitId; upstream: readonly CommitId[] },
  limit: number,
): Promise<BranchMove> {
  const git = await repo.git();
  const only = async (head: CommitId, other: CommitId): Promise<AuthoredCommit[]> => {
    const output = await git.text([
      ...['rev-list', '--first-parent', '--reverse', `--max-count=${limit}`, '--ignore-missing'],
      ...['--no-commit-header', '--format=%H%x00%an%x00%s', '--end-of-options'],
      ...[head, ...[other, ...upstream].map((commit) => `^${commit}`), '--'],
    ]);
    return [...output.matchAll(/([0-9a-f]+)\0([^\0\n]*)\0([^\n]*)/g)].map(
      ([, id = '', author = '', subject = '']) => ({ id, author, subject }),
    );
  };
  const [added, dropped] = await Promise.all([only(to, from), only(from, to)]);
  return { added, dropped };
}
