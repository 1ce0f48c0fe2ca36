import { z } from 'zod';
import { method, PERSON_OR_BUILDER, taskName, time } from './method';

const budget = z.object({
  /** Null when turns have run and none has a figure. */
  used: z.number().nullable(),
  /** Null without a limit, or without `used`. */
  left: z.number().nullable(),
  /** Turns that have no figure, or none yet, and so are missing from `used`. */
  uncountedTurns: z.number(),
});
export type Budget = z.infer<typeof budget>;

/** The codes of the tasks that a limit holds back. */
const waiting = z.array(z.string());

const accountUsage = z.object({
  endpoint: z.string().nullable(),
  credential: z.string().nullable(),
  profiles: z.array(z.string()),
  /** Empty until the provider has reported some. */
  windows: z.array(
    z.object({
      name: z.string(),
      usedPercent: z.number(),
      resetsAt: time.nullable(),
      seenAt: time,
    }),
  ),
  pause: z
    .object({ cause: z.enum(['provider', 'threshold']), until: time, message: z.string() })
    .nullable(),
  waiting,
});
export type AccountUsage = z.infer<typeof accountUsage>;

/** A limit that is not set is null. */
const usageLimits = z.object({
  slots: z.object({
    limit: z.number().nullable(),
    /** Fewer than `running` when a parent shares its slot with a subtask. */
    used: z.number(),
    running: z.array(z.string()),
    queue: z.array(z.object({ task: z.string(), position: z.number() })),
  }),
  thresholdPercent: z.number().nullable(),
  accounts: z.array(accountUsage),
  daily: budget.extend({ limit: z.number().nullable(), resetsAt: time, waiting }),
  tasks: z.object({
    limit: z.number().nullable(),
    /** The task that was named, or under a limit the open tasks that have used most. */
    items: z.array(budget.extend({ task: z.string() })),
    more: z.number(),
    waiting,
  }),
});
export type UsageLimits = z.infer<typeof usageLimits>;

export const usageLimitMethods = {
  'lazy/usage/limits': method({
    summary:
      "Gives the slots and their queue, each account's windows and pause, and the token budgets.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName.optional() }),
    result: usageLimits,
  }),
};
