import type { CommitId, RepoPath } from '../../../shared/ids';
import { LAZY_IDENTITY } from '../../git/identity';
import { mergeOnBase } from '../../git/merge-trees';
import { toRawPath } from '../../git/raw-path';
import type { Repository } from '../../git/repository';
import { treeChanges } from '../../git/tree-changes';
import { RecentValues } from '../../../shared/recent-values';
import type { ChangeRange } from '../../tasks/change-range';
import { type Footprint, footprintOf, mayCollide } from './footprint';

/** A task's work as it would land now. */
export interface Trial {
  work: ChangeRange;
  /** A commit that no ref holds. It has conflict markers in the files of `conflicts`. */
  squash: CommitId;
  conflicts: RepoPath[];
  footprint: Footprint;
}

const DAY_MS = 86_400_000;

// Keyed by commits, so an entry is never out of date. The weights count paths.
const trials = new RecentValues<Trial>(200_000, (trial) => 1 + trial.footprint.files.size);
const pairs = new RecentValues<RepoPath[]>(50_000, (files) => 1 + files.length);

export function tryLanding(
  repository: Repository,
  work: ChangeRange,
  onto: CommitId,
): Promise<Trial> {
  // Made anew each day, since git prunes what no ref holds after two weeks.
  const key = [work.from, work.to, onto, Math.floor(Date.now() / DAY_MS)].join(' ');
  return trials.get(key, async () => {
    const merge = { base: work.from, ours: onto, theirs: work.to };
    const { tree, conflicts } = await mergeOnBase(repository, merge);
    const git = (await repository.git()).with({ env: LAZY_IDENTITY });
    const [squash, changes] = await Promise.all([
      git.text(['commit-tree', '--no-gpg-sign', '-m', 'Forecast', '-p', onto, tree]),
      treeChanges(git, onto, tree),
    ]);
    // A conflict over a deletion or a binary file can leave the target's side as it was.
    const disputed = conflicts.map((path) => ({ path: toRawPath(path), status: 'M' }));
    return { work, squash, conflicts, footprint: footprintOf([...changes, ...disputed]) };
  });
}

/** The files in which `second` would conflict because `first` had landed. */
export async function conflictsAfter(
  repository: Repository,
  first: Trial,
  second: Trial,
): Promise<RepoPath[]> {
  if (!mayCollide(first.footprint, second.footprint)) return [];
  const { from, to } = second.work;
  const files = await pairs.get([first.squash, from, to].join(' '), async () => {
    const merged = await mergeOnBase(repository, { base: from, ours: first.squash, theirs: to });
    return merged.conflicts;
  });
  const withTarget = new Set(second.conflicts);
  return files.filter(
    (path) => !withTarget.has(path) || first.footprint.files.has(toRawPath(path)),
  );
}
