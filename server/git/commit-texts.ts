import type { CommitId } from '../../shared/ids';
import type { Repository } from './repository';

export interface CommitText {
  id: CommitId;
  message: string;
  at: number;
}

/** The commits that `ownCommits` finds, with their whole messages. */
export async function commitTexts(
  repo: Repository,
  head: CommitId,
  known: readonly CommitId[],
  limit: number,
): Promise<CommitText[]> {
  const git = await repo.git();
  const output = await git.text([
    ...['rev-list', '--first-parent', '--no-merges', '--reverse', `--max-count=${limit}`],
    ...['--ignore-missing', '--no-commit-header', '--encoding=UTF-8', '--format=%H %ct %B%x00'],
    ...['--end-of-options', head, ...known.map((commit) => `^${commit}`), '--'],
  ]);
  return [...output.matchAll(/([0-9a-f]+) (\d+) ([^\0]*)\0/g)].map(
    ([, id = '', seconds, message = '']) => ({
      id,
      message: message.trim(),
      // Whoever commits chooses the date, and one that no calendar has could not be shown.
      at: Math.min(Number(seconds) * 1000, Date.now()),
    }),
  );
}

/** Those of `commits` that git has not pruned. */
export async function existingCommits(
  repo: Repository,
  commits: readonly CommitId[],
): Promise<Set<CommitId>> {
  const git = await repo.git();
  const input = commits.map((commit) => `${commit}\n`).join('');
  const output = await git.text(['cat-file', '--batch-check'], { input });
  return new Set(output.match(/^[0-9a-f]+(?= commit )/gm));
}
