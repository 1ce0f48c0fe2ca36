import type { CommitId } from '../../shared/ids';
import type { Repository } from './repository';

interface Merge {
  head: CommitId;
  /** Commits that are not part of the work, nor is anything before them. */
  known: readonly CommitId[];
  /** The newest commit that the merge made, or `head` after a fast-forward. */
  last: CommitId;
}

interface Listed {
  id: CommitId;
  parents: CommitId[];
  /** What a rebase keeps of a commit. */
  mark: string;
}

/** The commits that someone else's merge put on a branch's line, newest first, and the one before. */
export async function landedCommits(
  repo: Repository,
  { head, known, last }: Merge,
): Promise<{ commits: CommitId[]; before: CommitId }> {
  const work = await list(repo, [], [head, ...known.map((commit) => `^${commit}`)]);
  const marks = new Set(work.filter(({ parents }) => parents.length === 1).map(({ mark }) => mark));
  const line = await list(repo, ['--first-parent', `--max-count=${work.length + 1}`], [last]);
  const own = new Set(work.map(({ id }) => id));
  const isOfWork = ({ id, mark }: Listed): boolean =>
    last === head ? own.has(id) : marks.has(mark);
  const end = line.findIndex((commit) => !isOfWork(commit));
  // A squash or a merge commit is like none of the work's commits, and is all that there is.
  const landed = line.slice(0, Math.max(end, 1));
  return { commits: landed.map(({ id }) => id), before: landed.at(-1)?.parents[0] ?? last };
}

async function list(repo: Repository, options: string[], revisions: string[]): Promise<Listed[]> {
  const git = await repo.git();
  const output = await git.text([
    ...['rev-list', ...options, '--ignore-missing', '--no-commit-header'],
    ...['--format=%H %P%x00%at %ae %s', '--end-of-options', ...revisions, '--'],
  ]);
  return [...output.matchAll(/^([0-9a-f]+) ([^\0]*)\0([^\n]*)/gm)].map(
    ([, id = '', parents = '', mark = '']) => ({ id, parents: parents.split(' '), mark }),
  );
}
