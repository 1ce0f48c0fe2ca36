import type { CommitId } from '../../shared/ids';
import type { Repository } from './repository';

export interface OwnCommit {
  id: CommitId;
  subject: string;
  at: number;
}

/**
 * The newest `limit` commits made on the branch itself that none of `known` has, oldest first.
 * Merges are left out, and so is whatever they brought in.
 */
export async function ownCommits(
  repo: Repository,
  head: CommitId,
  known: readonly CommitId[],
  limit: number,
): Promise<OwnCommit[]> {
  const git = await repo.git();
  const output = await git.text([
    ...['rev-list', '--first-parent', '--no-merges', '--reverse', `--max-count=${limit}`],
    // A reopened task's earlier commits may have been pruned.
    ...['--ignore-missing', '--no-commit-header', '--format=%H %ct %s', '--end-of-options'],
    ...[head, ...known.map((commit) => `^${commit}`), '--'],
  ]);
  return [...output.matchAll(/([0-9a-f]+) (\d+) ?([^\n]*)/g)].map(
    ([, id = '', seconds, subject = '']) => ({ id, subject, at: Number(seconds) * 1000 }),
  );
}
