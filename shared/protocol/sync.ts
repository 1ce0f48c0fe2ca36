import { z } from 'zod';
import { method, PERSON_OR_BUILDER, taskName, words } from './method';
import { taskSummary } from './tasks';

export const syncMethods = {
  'lazy/sync/run': method({
    summary: "Merges a task's target into its branch. A conflict is refused, and changes nothing.",
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      /** Feedback, with which the task is unblocked once it is synced. */
      message: words.optional(),
    }),
    result: z.object({
      task: taskSummary,
      outcome: z.enum(['merged', 'up_to_date']),
      /** The tip of the target that was used, with a name such as `main` or `origin/main`. */
      tip: z.object({ commit: z.string(), name: z.string(), source: z.enum(['local', 'remote']) }),
    }),
  }),
};
