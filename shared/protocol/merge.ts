import { z } from 'zod';
import { longText, method, PERSON, PERSON_OR_BUILDER, problem, taskName, words } from './method';
import { taskSummary } from './tasks';

const gateParams = z.object({
  task: taskName,
  head: z
    .string()
    .regex(/^[0-9a-f]{4,64}$/i, 'must be a commit id')
    .optional(),
  approveFiles: z.array(z.string()).default([]),
  allowReviewIssues: z.boolean().default(false),
  allowQueuedComments: z.boolean().default(false),
});

export const mergeMethods = {
  'lazy/merge/gates': method({
    summary: 'Lists every reason for which an accept with these params would be refused.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: gateParams,
    result: z.object({
      gates: z.array(problem),
      /** Worth knowing, and no reason to refuse. */
      warnings: z.array(z.string()),
    }),
  }),
  'lazy/merge/accept': method({
    summary:
      "Lands a task on its target as one commit. With `head`, refuses if more than lazy's own clean syncs has followed that commit.",
    effect: 'write',
    callers: PERSON,
    params: gateParams.extend({ reason: longText.optional(), commitMessage: words.optional() }),
    result: z.object({
      task: taskSummary,
      commit: z.string(),
      /** Follow-through that failed and is being retried. The work has landed regardless. */
      pending: z.array(problem),
    }),
  }),
};
