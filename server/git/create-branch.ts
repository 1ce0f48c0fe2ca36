import type { BranchName, CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { branchRef } from './branch-name';
import { explainOutput } from './explain-output';
import type { Repository } from './repository';

/** Makes the branch at `commit` unless it exists, and gives its tip. */
export async function createBranch(
  repo: Repository,
  branch: BranchName,
  commit: CommitId,
): Promise<{ tip: CommitId; isNew: boolean }> {
  const git = await repo.git();
  const args = ['update-ref', '-m', 'lazy: create', '--', branchRef(branch), commit, ''];
  const { code, stderr } = await git.run(args, { expect: [0, 128] });
  if (code === 0) return { tip: commit, isNew: true };

  const tip = await repo.branchTip(branch);
  if (tip !== null) return { tip, isNew: false };
  throw new Refusal(
    'branch_not_created',
    `The branch ${branch} could not be created: ${explainOutput(stderr)}.`,
    {
      next: 'If another branch is in the way, rename it: git cannot hold both x and x/y.',
      command: 'git branch --list',
    },
  );
}
