import type { BranchName, CommitId } from '../../shared/ids';
import { branchRef } from './branch-name';
import { looseRef } from './loose-ref';
import type { Repository } from './repository';

/** The tips of those branches that exist. However many are packed, git runs at most once. */
export async function branchTips(
  repo: Repository,
  branches: readonly BranchName[],
): Promise<Map<BranchName, CommitId>> {
  const tips = new Map<BranchName, CommitId>();
  for (const branch of branches) {
    const tip = looseRef(repo.commonDir, branchRef(branch));
    if (tip !== null) tips.set(branch, tip);
  }
  const others = branches.filter((branch) => !tips.has(branch));
  return new Map([...tips, ...(await listTips(repo, others, []))]);
}

/** Those of the branches that `tip` contains, with their heads. */
export function mergedBranches(
  repo: Repository,
  tip: CommitId,
  branches: readonly BranchName[],
): Promise<Map<BranchName, CommitId>> {
  return listTips(repo, branches, [`--merged=${tip}`]);
}

async function listTips(
  repo: Repository,
  branches: readonly BranchName[],
  filters: readonly string[],
): Promise<Map<BranchName, CommitId>> {
  if (branches.length === 0) return new Map();
  // By folder, since there may be more branches than a command line holds.
  const folders = new Set(branches.map((name) => branchRef(name).replace(/[^/]*$/, '')));
  const format = '--format=%(objectname) %(refname:lstrip=2)';
  const git = await repo.git();
  const output = await git.text(['for-each-ref', ...filters, format, ...folders]);
  const wanted = new Set(branches);
  return new Map(
    output.split('\n').flatMap((line) => {
      const [head = '', name = ''] = line.split(' ');
      return wanted.has(name) ? [[name, head]] : [];
    }),
  );
}
