import type { Params } from '../../../shared/protocol/methods';
import { Refusal, type Remedy } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import type { Task } from '../../store/task-table';

/** A commit's refusals are worded for an agent that is in the worktree, and a person is neither. */
export function forPerson(
  error: unknown,
  task: Task,
  worktree: string,
  params: Params<'lazy/tasks/commit'>,
): unknown {
  if (!(error instanceof Refusal)) return error;
  return new Refusal(error.code, error.message, remedyFor(error, task, worktree, params));
}

function remedyFor(
  { code, remedy }: Refusal,
  task: Task,
  worktree: string,
  params: Params<'lazy/tasks/commit'>,
): Remedy {
  switch (code) {
    case 'nothing_to_commit':
      return remedy.files
        ? remedy
        : { next: `Edit and save files in ${worktree} first. Ignored files are never committed.` };
    case 'worktree_missing':
      return {
        next: "The task's next turn makes it again from the branch.",
        command: `lazy resume ${task.code}`,
      };
    case 'commit_hook_failed':
    case 'commit_hook_timed_out':
    case 'commit_hooks_unusable':
      return {
        next: 'Put that right and commit again, or leave the hooks out with --no-verify. Your edits are still in the worktree.',
        action: {
          title: 'Commit without the hooks',
          method: 'lazy/tasks/commit',
          params: { ...params, task: task.code, skipHooks: true },
        },
      };
    case 'path_unchanged':
      return { ...remedy, command: `lazy status ${task.code}` };
    case 'worktree_off_branch':
    case 'worktree_mid_merge': {
      // A relative core.hooksPath would otherwise run the agent's copy of a hook.
      const git = `git -C ${shellQuote(worktree)} -c core.hooksPath=/dev/null `;
      return { ...remedy, command: remedy.command?.replace(/^git /, () => git) };
    }
    default:
      return remedy;
  }
}
