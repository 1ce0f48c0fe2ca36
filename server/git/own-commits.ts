import type { CommitId } from '../../shared/ids';
import type { Repository } from './repository';

/** Whoever commits chooses the date, and a later one could not be written as an ISO time. */
const LAST_TIME = Date.UTC(9999, 11, 31);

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
    ([, id = '', seconds, subject = '']) => ({
      id,
      subject,
      at: Math.min(Number(seconds) * 1000, LAST_TIME),
    }),
  );
}

/** How many `ownCommits` would find. Null if git has pruned either end. */
export async function countOwnCommits(
  repo: Repository,
  { from, to }: Record<'from' | 'to', CommitId>,
  known: readonly CommitId[],
): Promise<number | null> {
  const git = await repo.git();
  const list = async (...args: string[]): Promise<number> =>
    Number(await git.text(['rev-list', '--count', '--ignore-missing', ...args, '--']));
  if ((await list('--no-walk', '--end-of-options', from, to)) < new Set([from, to]).size)
    return null;
  const excluded = [from, ...known].map((commit) => `^${commit}`);
  return list('--first-parent', '--no-merges', '--end-of-options', to, ...excluded);
}
