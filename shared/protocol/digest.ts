import { z } from 'zod';
import { TASK_STATUSES } from '../task-status';
import { method, openedStream, PERSON, PERSON_OR_BUILDER, time } from './method';
import { sectionKind } from './reports';
import { summaryWish, writtenSummary } from './summaries';

const period = z.object({
  /** A span such as `7d`, or a date. By default a week before `until`. */
  since: z.string().max(100).optional(),
  /** The same. A date without a time includes its day. By default now. */
  until: z.string().max(100).optional(),
});

const digestTask = z.object({
  code: z.string(),
  goal: z.string(),
  /** From the root of its tree down to its parent. */
  ancestors: z.array(z.object({ code: z.string(), goal: z.string() })),
  /** When it was accepted or ended, or took the status that it had at the period's end. */
  at: time,
  /** What it is now, which may be after the period. */
  status: z.enum(TASK_STATUSES),
});
export type DigestTask = z.infer<typeof digestTask>;

/** In a team: the member who accepted or ended it. */
const decidedBy = z.string().optional();

const digest = z.object({
  project: z.string(),
  since: time,
  until: time,
  accepted: z.array(
    digestTask.extend({
      decidedBy,
      target: z.string(),
      commit: z.string().nullable(),
      reason: z.string().nullable(),
      /** The agent's final note. */
      note: z.string().nullable(),
      /** What its last report says was done, behaves differently or no longer works. */
      summary: z.array(z.object({ kind: sectionKind, body: z.string() })),
    }),
  ),
  ended: z.array(
    digestTask.extend({
      decidedBy,
      outcome: z.enum(['rejected', 'closed']),
      reason: z.string().nullable(),
    }),
  ),
  inProgress: z.array(
    digestTask.extend({ statusThen: z.enum(TASK_STATUSES), note: z.string().nullable() }),
  ),
  raised: z.array(
    z.object({
      id: z.string(),
      task: z.string(),
      blocking: z.boolean(),
      excerpt: z.string(),
      at: time,
    }),
  ),
  /** Those on the target branches that lazy did not land. */
  commits: z.array(
    z.object({
      id: z.string(),
      branch: z.string(),
      subject: z.string(),
      author: z.string(),
      at: time,
    }),
  ),
  /** The lists that hold only their latest entries. */
  cut: z.array(z.enum(['accepted', 'ended', 'inProgress', 'raised', 'commits'])),
  /** Only from `lazy/digest/summarize`. */
  overview: writtenSummary.optional(),
});
export type Digest = z.infer<typeof digest>;

export const digestMethods = {
  'lazy/digest/get': method({
    summary: 'Says what happened over a period, as `lazy report` prints it.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: period,
    result: digest,
  }),
  'lazy/digest/summarize': method({
    summary:
      "Gives the same with an `overview`, which an agent writes at the caller's expense. An empty period gets none.",
    effect: 'write',
    callers: PERSON,
    params: period.extend(summaryWish.shape),
    result: digest,
  }),
  'lazy/digest/pdf': method({
    summary:
      'Gives the same as a stream of a PDF. `undrawn` counts the characters that it shows as a mark, for want of a font.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: period.extend({
      /** Such as `Europe/Paris`. By default the daemon's. */
      timeZone: z.string().max(100).optional(),
      /** From `lazy/digest/summarize`, to put at its top. */
      overview: writtenSummary.optional(),
    }),
    result: openedStream.extend({ name: z.string(), undrawn: z.number() }),
  }),
};
