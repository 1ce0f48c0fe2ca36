import { z } from 'zod';
import { STEP_NAMES } from '../follow-through';
import { method, PERSON_OR_BUILDER, problem, taskName, time } from './method';

export const pendingStep = z.object({
  /** The code of the task that landed. */
  task: z.string(),
  step: z.enum(STEP_NAMES),
  title: z.string(),
  /** The unfinished steps that it cannot begin before. */
  waitsFor: z.array(z.enum(STEP_NAMES)),
  failures: z.number(),
  /** Why its last run failed. */
  problem: problem.nullable(),
  retryAt: time.nullable(),
});
export type PendingStep = z.infer<typeof pendingStep>;

const params = z.object({ task: taskName.optional() });
const result = z.object({ steps: z.array(pendingStep) });

export const followThroughMethods = {
  'lazy/followThrough/list': method({
    summary: 'Lists what is left to do after accepts that have landed, for one task or for all.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params,
    result,
  }),
  'lazy/followThrough/retry': method({
    summary: 'Runs the failed steps now, and lists those that are left afterwards.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params,
    result,
  }),
};
