import { z } from 'zod';
import { REVIEW_SOURCES, SEVERITIES, VERDICTS } from '../review';
import { cursor, method, page, PERSON_OR_BUILDER, taskName, time } from './method';
import { byActor } from './tasks';

const review = z.object({
  id: z.number(),
  turn: z.number().nullable(),
  source: z.enum(REVIEW_SOURCES),
  head: z.string(),
  verdict: z.enum([...VERDICTS, 'failed']),
  /** Why it failed. */
  failure: z.string().nullable(),
  findings: z.array(
    z.object({
      severity: z.enum(SEVERITIES),
      file: z.string(),
      line: z.number().nullable(),
      body: z.string(),
    }),
  ),
  security: z.string().nullable(),
  dataIntegrity: z.string().nullable(),
  /** The turn that was given its findings. */
  deliveredInTurn: z.number().nullable(),
  /** It is the newest usable review, and no completed turn has worked on what it found. */
  open: z.boolean(),
  holdsAccept: z.boolean(),
  at: time,
  ...byActor,
});
export type ReviewView = z.infer<typeof review>;

export const reviewMethods = {
  'lazy/reviews/run': method({
    summary:
      'Has a fresh, read-only agent review a paused task, and answers with its review. With `fix`, findings go straight to the writer.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, fix: z.boolean().optional() }),
    result: review,
  }),
  'lazy/reviews/list': method({
    summary: "Lists a task's agent reviews, oldest first, failed ones included.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(review),
  }),
};
