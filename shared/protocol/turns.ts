import { z } from 'zod';
import { EFFORTS, TURN_KINDS, TURN_OUTCOMES } from '../turn';
import {
  cursor,
  method,
  openedStream,
  page,
  PERSON_OR_BUILDER,
  taskName,
  time,
  words,
} from './method';
import { agentChoice, byActor, reviewMode, taskSummary } from './tasks';

const tokens = z.number().nullable();

export const usage = z.object({
  inputTokens: tokens,
  outputTokens: tokens,
  cacheReadTokens: tokens,
  cacheWriteTokens: tokens,
});

/** A turn's prompt (role `human`) and its reply (role `agent`) share its number. A `manual` turn has no reply. */
const turnEntry = z.object({
  number: z.number(),
  kind: z.enum(TURN_KINDS),
  role: z.enum(['human', 'agent']),
  ...byActor,
  content: z.string(),
  usage: usage.nullable(),
  /** In a team: the member who pays for the turn, or null for the project. */
  payer: z.string().nullable().optional(),
  model: z.string().nullable(),
  effort: z.enum(EFFORTS).nullable(),
  commitBefore: z.string(),
  commitAfter: z.string().nullable(),
  /** Null while the turn runs. */
  outcome: z.enum(TURN_OUTCOMES).nullable(),
  /** Why a turn did not complete. */
  cause: z.string().nullable(),
  at: time,
});
export type TurnEntry = z.infer<typeof turnEntry>;

/** A place in a task's output. Add the bytes that were read since to `offset`. */
const outputPlace = z.object({ log: z.string().max(100).nullable(), offset: z.int().min(0) });
export type OutputPlace = z.infer<typeof outputPlace>;

export const turnMethods = {
  'lazy/turns/start': method({
    summary:
      "Runs a task's first turn, now or when `after` has landed. Answers once the agent has launched or the task waits.",
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      after: taskName.optional(),
      review: reviewMode.optional(),
      ...agentChoice,
    }),
    result: taskSummary,
  }),
  'lazy/turns/unblock': method({
    summary:
      'Stores feedback and runs a turn on it, with all that is queued. Answers once the agent has launched.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, message: words.optional(), ...agentChoice }),
    result: taskSummary,
  }),
  'lazy/turns/resume': method({
    summary: 'Runs a turn that carries on from the last, with any queued feedback.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, ...agentChoice }),
    result: taskSummary,
  }),
  'lazy/turns/list': method({
    summary: "Lists a task's prompts and replies, oldest first.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(turnEntry),
  }),
  'lazy/turns/watch': method({
    summary:
      "Streams the end of a task's output, then follows it while the task is active, or until the stream is `closed`. To carry on from an earlier stream, give its `from` with the bytes that were read added to `offset`.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      until: z.enum(['inactive', 'closed']).default('inactive'),
      from: outputPlace.optional(),
    }),
    result: openedStream.extend({ from: outputPlace }),
  }),
};
