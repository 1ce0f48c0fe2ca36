import { z } from 'zod';
import { HIT_KINDS } from '../search-syntax';
import { TASK_STATUSES } from '../task-status';
import { method, page, pairCursor, PERSON_OR_BUILDER, time } from './method';

const searchHit = z.object({
  kind: z.enum(HIT_KINDS),
  /** The task's code. With `goal` and `status`, null for what belongs to no task. */
  task: z.string().nullable(),
  goal: z.string().nullable(),
  status: z.enum(TASK_STATUSES).nullable(),
  /** One line of plain text, around the match. */
  excerpt: z.string(),
  /** Offsets into `excerpt`, in order and apart; `end` is exclusive. */
  highlights: z.array(z.object({ start: z.number(), end: z.number() })),
  at: time,
  /** Of a prompt. */
  version: z.number().optional(),
  /** Of a turn, or the turn that made a commit. */
  turn: z.number().optional(),
  /** Of a comment in a thread. A note or a reason has none. */
  thread: z.number().optional(),
  /** A raised item's id. */
  raised: z.string().optional(),
  /** A journal entry's id. */
  entry: z.number().optional(),
  conversation: z.number().optional(),
  /** Of the message in its conversation. */
  position: z.number().optional(),
  /** A memory's name. */
  memory: z.string().optional(),
  commit: z.string().optional(),
});
export type SearchHit = z.infer<typeof searchHit>;

export const searchMethods = {
  'lazy/search/query': method({
    summary:
      'Searches all that was said and done, best match first. The remedy of `invalid_query` has the `place` of the mistake.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      query: z.string(),
      /** Also finds words that are a typing mistake or two away. */
      fuzzy: z.boolean().default(false),
      cursor: pairCursor.optional(),
      limit: z.int().min(1).max(200).default(20),
    }),
    result: page(searchHit).extend({
      /** Set while the commits of a store from before search are still being read from git. */
      lacksOldCommits: z.literal(true).optional(),
    }),
  }),
};
