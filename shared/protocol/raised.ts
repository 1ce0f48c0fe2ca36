import { z } from 'zod';
import { DECISIONS, RAISED_STATES } from '../raised';
import { TASK_STATUSES } from '../task-status';
import {
  cursor,
  longText,
  method,
  page,
  PERSON,
  PERSON_OR_BUILDER,
  shortText,
  taskName,
  time,
} from './method';
import { byActor } from './tasks';

const id = z.string().min(1).max(100);

const standing = {
  id: z.string(),
  /** The task's code. */
  task: z.string(),
  taskStatus: z.enum(TASK_STATUSES),
  blocking: z.boolean(),
  state: z.enum(RAISED_STATES),
  at: time,
};

const decision = z.object({
  kind: z.enum(DECISIONS),
  text: z.string(),
  ...byActor,
  at: time,
  deliveredInTurn: z.number().nullable(),
  /** The code of the task that it became. */
  promotedTo: z.string().nullable(),
  canUndo: z.boolean(),
});

const raisedItem = z.object({
  ...standing,
  turn: z.number(),
  content: z.string(),
  options: z.array(z.string()),
  proposedCode: z.string().nullable(),
  proposedPrompt: z.string().nullable(),
  /** Who last overrode the agent's flag. */
  flaggedBy: z.object({ ...byActor, at: time }).nullable(),
  decision: decision.nullable(),
  comments: z.array(z.object({ content: z.string(), ...byActor, at: time })),
});
export type RaisedItem = z.infer<typeof raisedItem>;

const raisedBrief = z.object({ ...standing, excerpt: z.string() });
export type RaisedBrief = z.infer<typeof raisedBrief>;

const queueRow = raisedBrief.extend({
  /** The size of the whole group of near-duplicates, whatever the filter hides. */
  recurring: z.number(),
  /** Null when the filter hides part of the group. */
  blockingInGroup: z.number().nullable(),
  /** The start of each option, on one line. */
  optionExcerpts: z.array(z.string()),
  decision: decision.pick({ kind: true, promotedTo: true, canUndo: true }).nullable(),
});
export type QueueRow = z.infer<typeof queueRow>;

export const raisedMethods = {
  'lazy/raised/list': method({
    summary: "Lists the items that a task's agent raised, oldest first.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(raisedItem),
  }),
  'lazy/raised/queue': method({
    summary:
      "Lists the project's raised items, blocking first, a row for each group of near-duplicates.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      blocking: z.boolean().optional(),
      show: z.enum(['open', 'decided', 'all']).default('open'),
      taskEnded: z.boolean().optional(),
      recurringOnly: z.boolean().default(false),
      cursor: cursor.optional(),
      limit: z.int().min(1).max(1000).default(1000),
    }),
    result: page(queueRow).extend({
      open: z.object({ blocking: z.number(), fyi: z.number() }),
      /** How many items are not among those. */
      decided: z.number(),
    }),
  }),
  'lazy/raised/get': method({
    summary: 'Gives one raised item, and the newest of its near-duplicates.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ id }),
    result: raisedItem.extend({ similar: z.array(raisedBrief) }),
  }),
  'lazy/raised/decide': method({
    summary:
      'Decides an item, or replaces a pending decision. With `now`, a promotion makes its task at once.',
    effect: 'write',
    callers: PERSON,
    params: z.object({
      id,
      decision: z.enum(DECISIONS),
      text: longText.default(''),
      goal: shortText.optional(),
      code: shortText.optional(),
      now: z.boolean().default(false),
    }),
    result: raisedItem,
  }),
  'lazy/raised/undo': method({
    summary: 'Takes back a decision that the agent has not read and that has made no task.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ id }),
    result: raisedItem,
  }),
  'lazy/raised/flag': method({
    summary: "Overrides the agent's choice of whether an item holds up accept.",
    effect: 'write',
    callers: PERSON,
    params: z.object({ id, blocking: z.boolean() }),
    result: raisedItem,
  }),
};
