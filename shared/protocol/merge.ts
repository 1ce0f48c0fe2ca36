import { z } from 'zod';
import { longText, method, PERSON, problem, taskName, words } from './method';
import { taskSummary } from './tasks';

export const mergeMethods = {
  'lazy/merge/accept': method({
    summary:
      'Lands a task on its target as one commit. With `head`, refuses if the task has moved on from it.',
    effect: 'write',
    callers: PERSON,
    params: z.object({
      task: taskName,
      reason: longText.optional(),
      commitMessage: words.optional(),
      allowQueuedComments: z.boolean().default(false),
      head: z
        .string()
        .regex(/^[0-9a-f]{4,64}$/i, 'must be a commit id')
        .optional(),
    }),
    result: z.object({
      task: taskSummary,
      commit: z.string(),
      /** Follow-through that failed and is being retried. The work has landed regardless. */
      pending: z.array(problem),
    }),
  }),
};
