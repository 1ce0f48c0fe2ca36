import { z } from 'zod';
import { FORGE_KINDS } from '../forge';
import { pullRequest } from './forge';
import { method, PERSON, PERSON_OR_BUILDER, problem, shortText, taskName } from './method';
import { taskSummary } from './tasks';

/** What a submit would do. */
const submitPlan = z.object({
  forge: z.enum(FORGE_KINDS),
  repository: z.string(),
  /** The branch on the forge that the request comes from, and the one that it merges into. */
  branch: z.string(),
  target: z.string(),
  head: z.string(),
  /** Whether the forge has a rule for the target. Null when it does not say. */
  isProtected: z.boolean().nullable(),
  /**
   * `none`: the request is open already. `yes_no`: the target is protected, so a yes will do.
   * `typed`: an accept could merge it directly, so a person types the target's name or the task's code.
   */
  tier: z.enum(['none', 'yes_no', 'typed']),
  /** The title that the request gets unless another is given. */
  title: z.string(),
  warnings: z.array(z.string()),
});
export type SubmitPlan = z.infer<typeof submitPlan>;

export const submitMethods = {
  'lazy/forge/submitPreview': method({
    summary:
      'Says what submitting a task would do and how it is confirmed. `plan` is null when `problem` says why it cannot run.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    role: 'member',
    params: z.object({ task: taskName }),
    result: z.object({
      task: taskSummary,
      plan: submitPlan.nullable(),
      problem: problem.nullable(),
    }),
  }),
  'lazy/forge/submit': method({
    summary:
      "Pushes a task's branch and opens its pull request, unless one is open. `confirmed` answers the tier `yes_no`, `typed` answers either tier, and `yes` skips the question.",
    effect: 'write',
    callers: PERSON,
    params: z.object({
      task: taskName,
      title: shortText.optional(),
      draft: z.boolean().default(false),
      confirmed: z.boolean().default(false),
      typed: z.string().max(1000).optional(),
      yes: z.boolean().default(false),
    }),
    result: z.object({
      task: taskSummary,
      pullRequest,
      /** `updated` when the request was open before. */
      outcome: z.enum(['opened', 'updated']),
      warnings: z.array(z.string()),
    }),
  }),
  'lazy/forge/refresh': method({
    summary:
      "Brings a task and its pull request into step now, and answers when that is done. A failure is the request's `problem`.",
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: taskSummary,
  }),
};
