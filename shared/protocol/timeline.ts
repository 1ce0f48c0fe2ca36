import { z } from 'zod';
import { TURN_KINDS, TURN_OUTCOMES } from '../turn';
import { cursor, method, page, PERSON_OR_BUILDER, taskName, time } from './method';
import { byActor } from './tasks';

const turn = {
  number: z.number(),
  turnKind: z.enum(TURN_KINDS),
  /** Null while the turn runs. */
  outcome: z.enum(TURN_OUTCOMES).nullable(),
};

const chunk = z.object({
  /** Who intervened. It is `system` only if nobody opened the task's first turn. */
  ...byActor,
  /** The start of their prompt. `lazy/turns/list` has the whole texts. */
  summary: z.string(),
  openedAt: time,
  /** Both are null while its last turn runs. */
  endedAt: time.nullable(),
  seconds: z.number().nullable(),
  commitBefore: z.string(),
  commitAfter: z.string().nullable(),
  turns: z.array(z.object({ ...turn, summary: z.string() })),
});
export type Chunk = z.infer<typeof chunk>;

const happened = { at: time, summary: z.string() };
const event = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('turn'),
    ...happened,
    ...turn,
    /** Who made a `manual` turn. Null if git does not say, as after a reset. */
    author: z.string().nullable().optional(),
    /** In a team: the member who asked for the turn. */
    sentBy: z.string().optional(),
  }),
  z.object({ kind: z.literal('commit'), ...happened, id: z.string() }),
  z.object({ kind: z.literal('note'), ...happened, id: z.number(), ...byActor }),
  z.object({ kind: z.literal('journal'), ...happened, id: z.number(), ...byActor }),
  z.object({ kind: z.literal('raised'), ...happened, id: z.string(), blocking: z.boolean() }),
]);
export type TimelineEvent = z.infer<typeof event>;

const since = z.object({
  /** The turn of the caller's last start, unblock, resume or ask. Null if they have sent none. */
  since: z.object({ number: z.number(), turnKind: z.enum(TURN_KINDS), at: time }).nullable(),
  /** Oldest first. */
  events: z.array(event),
  /** Whether earlier events were left out. */
  truncated: z.boolean(),
  /** Changes when something new lands. It is the `version` for this card's tick. */
  version: z.string(),
});
export type Since = z.infer<typeof since>;

export const timelineMethods = {
  'lazy/timeline/chunks': method({
    summary:
      "Groups a task's turns, newest group first: one intervention and the automatic turns after it.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(chunk),
  }),
  'lazy/timeline/since': method({
    summary:
      "Lists the turns, commits, notes, journal entries and raised items since the caller's last intervention.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: since,
  }),
};
