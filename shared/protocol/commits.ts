import { z } from 'zod';
import { method, PERSON, taskName, words } from './method';
import { taskSummary } from './tasks';

export const commitMethods = {
  'lazy/tasks/commit': method({
    summary:
      "Commits a person's edits in a task's worktree, and records them as their turn. `lazy/diff/uncommitted` lists the edits.",
    effect: 'write',
    callers: PERSON,
    params: z.object({
      task: taskName,
      message: words,
      /** Files or folders, from the worktree's root. Every change when left out. */
      files: z.array(z.string()).min(1, 'must name a file, or be left out').optional(),
      /** Leaves out the repository's pre-commit and commit-msg hooks. */
      skipHooks: z.boolean().default(false),
    }),
    result: z.object({
      task: taskSummary,
      commit: z.string(),
      turn: z.number(),
      fileCount: z.number(),
      /** The first 100. */
      files: z.array(z.string()),
      /** The first 100 changes that git cannot commit: nested repositories, and edits in submodules. */
      skipped: z.array(z.string()),
    }),
  }),
};
