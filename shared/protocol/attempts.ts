import { z } from 'zod';
import { MOST_ATTEMPTS } from '../attempt';
import { EFFORTS } from '../turn';
import { method, PERSON_OR_BUILDER, problem, shortText, taskName, time } from './method';
import { reviewMode, taskSummary } from './tasks';
import { usage } from './turns';

const entrant = z.object({ agent: shortText, model: shortText.optional() });
export type Entrant = z.infer<typeof entrant>;

const agents = z
  .array(entrant)
  .min(2, 'must name at least two; a profile may be named twice')
  .max(MOST_ATTEMPTS, `must name at most ${MOST_ATTEMPTS}`);

const check = z.object({
  name: z.enum(['post_turn', 'accept_check', 'review']),
  /** `not_run` unless it was recorded for this head, or one that only clean syncs have followed. */
  result: z.enum(['passed', 'failed', 'not_run']),
  /** Untrusted text. */
  detail: z.string().nullable(),
});
export type AttemptCheck = z.infer<typeof check>;

const comparedAttempt = z.object({
  task: taskSummary,
  number: z.number(),
  /** Null until one is accepted. A `reopened` attempt is an ordinary task again. */
  outcome: z.enum(['won', 'lost', 'reopened']).nullable(),
  /** The model that last answered, or else the one that was chosen. */
  model: z.string().nullable(),
  change: z.object({
    fileCount: z.number(),
    additions: z.number(),
    deletions: z.number(),
    /** How many of its files no other attempt touches. */
    uniqueCount: z.number(),
    /** The first 100, beginning with those that no other attempt touches. */
    files: z.array(
      z.object({
        path: z.string(),
        additions: z.number().nullable(),
        deletions: z.number().nullable(),
        isUnique: z.boolean(),
      }),
    ),
  }),
  /** With the first 100 names. Null unless the attempt is waiting for a person and they could be listed. */
  uncommitted: z.object({ count: z.number(), files: z.array(z.string()) }).nullable(),
  checks: z.array(check),
  time: z.object({
    /** Of the turns that have ended. Null if none has a known length. */
    ranMs: z.number().nullable(),
    runningSince: time.nullable(),
    /** Turns that the daemon's end cut short, and whose length is not known. */
    unknownTurns: z.number(),
  }),
  tokens: z.object({
    /** Null is "not recorded". */
    usage: usage.nullable(),
    /** Turns that ended with no figure. */
    unknownTurns: z.number(),
  }),
  /** The start of the agent's final note, or else of its report or last reply. Untrusted Markdown. */
  summary: z.string().nullable(),
});
export type ComparedAttempt = z.infer<typeof comparedAttempt>;

export const attemptMethods = {
  'lazy/attempts/check': method({
    summary: 'Says why these agents could not all run: an unknown profile or a missing credential.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ agents }),
    result: z.object({ refusal: problem.nullable() }),
  }),
  'lazy/attempts/start': method({
    summary:
      'Starts a backlog task with the first of `agents`, and a copy of it with each of the others. Answers when each has launched, failed to launch, or is waiting.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      agents,
      effort: z.enum(EFFORTS).optional(),
      review: reviewMode.optional(),
      after: taskName.optional(),
    }),
    result: z.object({
      /** `refusal` is why that one did not launch. */
      attempts: z.array(z.object({ task: taskSummary, refusal: problem.nullable() })),
    }),
  }),
  'lazy/attempts/compare': method({
    summary:
      "Gives each attempt's change, checks, time, tokens and summary. `task` is any of them; one that is no attempt has none. Listing uncommitted files pauses a running container; with `reusesListing`, an attempt that has had no turn or commit since gives its last list instead.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, reusesListing: z.boolean().optional() }),
    result: z.object({ winner: z.string().nullable(), attempts: z.array(comparedAttempt) }),
  }),
};
