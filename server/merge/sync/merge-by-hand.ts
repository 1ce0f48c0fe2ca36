import type { BranchName } from '../../../shared/ids';
import type { Remedy } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';

/** The commands with which a person merges a target into a task's worktree. */
export function mergeByHand(
  worktree: string,
  target: BranchName,
): { begin: string; finish: string } {
  // A relative core.hooksPath would otherwise run the agent's copy of a hook.
  const git = `git -C ${shellQuote(worktree)} -c core.hooksPath=/dev/null`;
  return { begin: `${git} merge ${shellQuote(target)}`, finish: `${git} commit --all --no-edit` };
}

/** The way out of a conflict between a task and its target. */
export function syncRemedy({ code }: { code: string }): Remedy {
  return {
    next: 'Sync it, which has its agent resolve the conflicts. Then review the result.',
    command: `lazy sync ${code}`,
    action: { title: 'Sync and resolve', method: 'lazy/sync/run', params: { task: code } },
  };
}
