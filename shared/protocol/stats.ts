import { z } from 'zod';
import { EFFORTS, TURN_KINDS, TURN_OUTCOMES } from '../turn';
import { cursor, method, page, PERSON_OR_BUILDER, taskName, time } from './method';

/** A span (`2h`, `7d`), a date or an ISO time, for `parseSince`. */
export const since = z.string().min(1).max(100);

const subtree = z.boolean().default(false);

/** Null if nothing was recorded. A partial figure is a lower bound. */
const figure = z.object({ tokens: z.number().nullable(), isPartial: z.boolean() });

const sums = z.object({
  input: figure,
  output: figure,
  cacheRead: figure,
  cacheWrite: figure,
  total: figure,
});

const scope = z.object({
  task: z.string(),
  subtree: z.boolean(),
  /** How many tasks are nested under it, whether or not they are counted. */
  descendants: z.number(),
});
export type StatsScope = z.infer<typeof scope>;

/** A person's own commits are no turns here, since no model had a part in them. */
const spend = z.object({ turns: z.number(), reportedTurns: z.number(), tokens: sums });
export type Spend = z.infer<typeof spend>;

/** The largest come first, and `rest` adds up those that there was no room for. */
const breakdown = z.object({
  /** A model that was not recorded has no name. */
  rows: z.array(spend.extend({ name: z.string().nullable() })),
  rest: spend.extend({ count: z.number() }).nullable(),
});
export type Breakdown = z.infer<typeof breakdown>;

const tokenStats = spend.extend({
  /** Null for the whole project. */
  scope: scope.nullable(),
  since: time.nullable(),
  byModel: breakdown,
  byAgent: breakdown,
  byTask: breakdown,
});
export type TokenStats = z.infer<typeof tokenStats>;

const turnStats = z.object({
  task: z.string(),
  number: z.number(),
  turnKind: z.enum(TURN_KINDS),
  /** Null while it runs. */
  outcome: z.enum(TURN_OUTCOMES).nullable(),
  agent: z.string(),
  model: z.string().nullable(),
  effort: z.enum(EFFORTS).nullable(),
  startedAt: time,
  /** Null while it runs, and after an interruption, whose moment nobody may have seen. */
  durationMs: z.number().nullable(),
  /** From the start of its task's previous turn to its own. Null for a first turn. */
  spanMs: z.number().nullable(),
  tokens: sums,
});
export type TurnStats = z.infer<typeof turnStats>;

const toolUse = z.object({
  calls: z.number(),
  /** The size of its results, each counted once. */
  tokens: figure,
  /** From 0 to 1. This and `perCall` go by the results that were measured. */
  share: z.number().nullable(),
  perCall: z.number().nullable(),
  /** The results that came back as errors. Null if none said whether it was one. */
  errors: z.object({ count: z.number(), isPartial: z.boolean() }).nullable(),
});
export type ToolUse = z.infer<typeof toolUse>;

const toolStats = z.object({
  scope,
  /** `prunedUntil` is set if a part of the window, up to that time, is no longer kept. */
  window: z.object({ since: time, prunedUntil: time.nullable() }).nullable(),
  /** Null if no request is on record, which does not say that no tool was called. */
  record: z
    .object({
      requests: z.number(),
      observedTokens: figure,
      tools: z.array(toolUse.extend({ name: z.string() })),
      rest: toolUse.extend({ count: z.number() }).nullable(),
      total: toolUse,
      unmeasuredResults: z.number(),
      unseenCalls: z.object({ results: z.number(), tokens: figure }),
      /** Turns that ended with no request on record. */
      unrecordedTurns: z.number(),
    })
    .nullable(),
});
export type ToolStats = z.infer<typeof toolStats>;

const timeSplit = z.object({
  elapsedMs: z.number(),
  isOngoing: z.boolean(),
  /** These five add up to `elapsedMs`. */
  runningMs: z.number(),
  awaitingMs: z.number(),
  /** Queued, paused or about to retry. */
  waitingMs: z.number(),
  backlogMs: z.number(),
  idleMs: z.number(),
  /** Each task's own running time, added up. */
  summedRunningMs: z.number(),
  /** The time during which two or more tasks ran. */
  parallelMs: z.number(),
});
export type TimeSplit = z.infer<typeof timeSplit>;

const overview = spend.extend({
  scope,
  /** Those of `turns` that a person or the builder asked for. */
  requestedTurns: z.number(),
  /** A person's commits, which are not among `turns`. */
  manualTurns: z.number(),
  /** Git no longer has the commits of `unknownTasks`. */
  commits: z.object({ count: z.number().nullable(), unknownTasks: z.number() }),
  time: timeSplit.extend({
    /** The task's own running time during which a direct subtask ran too. Null if it has none. */
    withSubtasksMs: z.number().nullable(),
    /** How long the task itself ran, whatever the scope. */
    ownRunningMs: z.number(),
    /** How long some task was waiting to go on by itself. It overlaps the slices. */
    waits: z.array(z.object({ reason: z.string(), ms: z.number() })),
  }),
  byModel: breakdown,
  /** The latest turns that reported usage, oldest first, and those that did before them. */
  chart: z.object({
    turns: z.array(turnStats.extend({ cumulative: figure })),
    earlier: z.object({ turns: z.number(), tokens: figure }),
  }),
});
export type StatsOverview = z.infer<typeof overview>;

export const statsMethods = {
  'lazy/stats/overview': method({
    summary: 'Gives the turns, commits, time and tokens of a task or its subtree.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, subtree }),
    result: overview,
  }),
  'lazy/stats/tools': method({
    summary: "Gives each tool's calls and the size of its results, for a task or its subtree.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, subtree, since: since.optional() }),
    result: toolStats,
  }),
  'lazy/stats/tokens': method({
    summary:
      'Adds up the tokens that turns reported, for the project or a task, by model, agent and task.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName.optional(),
      subtree,
      since: since.optional(),
      limit: z.int().min(1).max(1000).default(20),
    }),
    result: tokenStats,
  }),
  'lazy/stats/turns': method({
    summary: "Lists the agent's turns of a task or its subtree with their tokens, newest first.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      subtree,
      since: since.optional(),
      cursor: cursor.optional(),
      limit: z.int().min(1).max(1000).default(50),
    }),
    result: page(turnStats),
  }),
};
