import type { BranchName } from '../../shared/ids';
import { shellQuote } from '../../shared/shell-quote';

/** The commands with which a person merges a target into a task's worktree. */
export function mergeByHand(
  worktree: string,
  target: BranchName,
): { begin: string; finish: string } {
  // A relative core.hooksPath would otherwise run the agent's copy of a hook.
  const git = `git -C ${shellQuote(worktree)} -c core.hooksPath=/dev/null`;
  return { begin: `${git} merge ${shellQuote(target)}`, finish: `${git} commit --all --no-edit` };
}
