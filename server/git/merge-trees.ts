import type { CommitId, RepoPath } from '../../shared/ids';
import { DURABLE } from './environment';
import { LAZY_IDENTITY } from './identity';
import { explainMissingObjects } from './partial-clone';
import type { Repository } from './repository';
import { GitError, type Git } from './run-git';

export interface MergedTree {
  /** Holds conflict markers when the merge is not clean. */
  tree: string;
  isClean: boolean;
  conflicts: RepoPath[];
  /** The tree that `ours` had, which tells whether the merge changed anything. */
  oursTree: string;
}

/** Merges two commits on a chosen base, whatever their history says. Touches no checkout. */
export async function mergeOnBase(
  repo: Repository,
  { base, ours, theirs }: { base: CommitId; ours: CommitId; theirs: CommitId },
): Promise<MergedTree> {
  const git = await gitForMerging(repo);
  // `a...b` expands to both commits, then their merge bases.
  const range = base === ours ? [] : [`${ours}...${theirs}`];
  // The base is nearly always the natural one, so that merge does not wait to be told so.
  const natural = base === ours ? null : merge(git, [ours, theirs]);
  const facts = git.text(['rev-parse', `${ours}^{tree}`, `${theirs}^{tree}`, ...range]);
  await Promise.allSettled([natural, facts]);
  const [oursTree = '', theirsTree = '', , , ...bases] = (await facts).split('\n');
  if (natural === null) return { tree: theirsTree, isClean: true, conflicts: [], oursTree };

  const isNaturalBase = bases.length === 1 && bases[0] === `^${base}`;
  if (isNaturalBase) return { ...(await natural), oursTree };
  return { ...(await merge(git, await graftOnto(git, base, [ours, theirs]))), oursTree };
}

/** Merges two commits on the base that their history gives. */
export async function mergeNaturally(
  repo: Repository,
  sides: [CommitId, CommitId],
): Promise<Omit<MergedTree, 'oursTree'>> {
  return merge(await gitForMerging(repo), sides);
}

async function gitForMerging(repo: Repository): Promise<Git> {
  // From the git dir, so that no checkout's attributes can hide a conflict or pick a driver.
  return (await repo.git()).with({
    cwd: repo.commonDir,
    env: { GIT_DIR: repo.commonDir },
    config: {
      ...DURABLE,
      // Nor may those of HEAD, which newer versions can be set to read.
      'attr.tree': '',
      'merge.renames': 'true',
      'merge.renormalize': 'false',
      'merge.directoryRenames': 'conflict',
    },
  });
}

async function merge(git: Git, sides: CommitId[]): Promise<Omit<MergedTree, 'oursTree'>> {
  const { code, stdout, stderr } = await git
    .run(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides], {
      expect: [0, 1],
    })
    .catch(explainMissingObjects);
  const [tree = '', ...conflicts] = stdout.toString().split('\0').slice(0, -1);
  // A bad revision exits with 1, just as a conflict does.
  if (!/^[0-9a-f]{40,64}$/.test(tree)) throw new GitError('merge-tree', 'exit', stderr);
  return { tree, isClean: code === 0, conflicts };
}

/** Stand-ins whose only common ancestor has the base's tree; git 2.38 has no `--merge-base`. */
async function graftOnto(git: Git, base: CommitId, sides: CommitId[]): Promise<CommitId[]> {
  const scratch = git.with({ env: LAZY_IDENTITY, config: { 'core.fsync': 'none' } });
  const standIn = (commit: CommitId, ...parent: string[]): Promise<CommitId> =>
    scratch.text(['commit-tree', '--no-gpg-sign', '-m', commit, ...parent, `${commit}^{tree}`]);
  const root = await standIn(base);
  return Promise.all(sides.map((side) => standIn(side, '-p', root)));
}
