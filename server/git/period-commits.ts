import type { CommitId } from '../../shared/ids';
import type { Repository } from './repository';

export interface PeriodCommit {
  id: CommitId;
  subject: string;
  author: string;
  at: number;
  /** The ids in its `Lazy-Task` trailers. */
  tasks: string[];
}

const FORMAT = [
  ...['%H', '%ct', '%<(100,trunc)%an', '%<(300,trunc)%s'],
  '%(trailers:key=Lazy-Task,valueonly,unfold,separator=%x20)',
].join('%x00');

/** The newest `limit` commits of a period that `tip` has and none of `known`, but for merges. */
export async function periodCommits(
  repo: Repository,
  { tip, known }: { tip: CommitId; known: readonly CommitId[] },
  { since, until }: Record<'since' | 'until', number>,
  limit: number,
): Promise<PeriodCommit[]> {
  const git = await repo.git();
  const output = await git.text([
    ...['rev-list', '--no-merges', '--date-order', `--max-count=${limit}`, '--encoding=UTF-8'],
    ...[`--max-age=${Math.floor(since / 1000)}`, `--min-age=${Math.floor(until / 1000)}`],
    ...['--no-commit-header', `--format=${FORMAT}`, '--end-of-options'],
    ...[tip, ...known.map((commit) => `^${commit}`), '--'],
  ]);
  return output.split('\n').flatMap((line) => {
    const [id = '', seconds, author = '', subject = '', tasks] = line.split('\0');
    if (tasks === undefined) return [];
    const at = Number(seconds) * 1000;
    return { id, at, author: author.trim(), subject: subject.trim(), tasks: tasks.split(' ') };
  });
}
