import { join } from 'node:path';
import type { CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { branchRef } from '../git/branch-name';
import { currentRef } from '../git/checkouts';
import { entryAt } from '../git/disk';
import { headOf } from './changes';
import type { Worktree } from './worktree';

/** An agent on the host has the real git, and can leave the worktree in any state. */
export async function requireOnBranch(worktree: Worktree): Promise<CommitId> {
  const { repo, gitDir, branch } = worktree.site;
  const [ref, head, merging] = await Promise.all([
    currentRef(repo, gitDir),
    headOf(worktree),
    entryAt(join(gitDir, 'MERGE_HEAD')),
  ]);
  if (ref !== branchRef(branch) || head === null) {
    throw new Refusal('worktree_off_branch', `The worktree is not on its branch, ${branch}.`, {
      next: 'Finish or abort any rebase, and switch back to that branch.',
      command: `git switch ${shellQuote(branch)}`,
    });
  }
  if (merging !== null) {
    throw new Refusal('worktree_mid_merge', 'A git merge is in progress in the worktree.', {
      next: 'Finish it with git, or abort it.',
      command: 'git status',
    });
  }
  return head;
}
