import { z } from 'zod';
import { ACTOR_KINDS } from '../call';
import { TASK_ACTIONS } from '../task-actions';
import { DERIVATIONS } from '../task-origin';
import { TASK_STATUSES, WAITING_REASONS } from '../task-status';
import { TAGS_PER_TASK } from '../task-tag';
import { TASK_TYPES } from '../task-type';
import { EFFORTS, REVIEW_MODES } from '../turn';
import { ANSWER_SOURCES } from '../thread';
import { pendingStep } from './follow-through';
import { pullRequest } from './forge';
import {
  cursor,
  longText,
  method,
  nothing,
  page,
  pairCursor,
  PERSON_OR_BUILDER,
  problem,
  shortText,
  taskName,
  time,
} from './method';

const status = z.enum(TASK_STATUSES);

export const byActor = {
  actor: z.enum(ACTOR_KINDS),
  actorName: z.string().nullable(),
  /** In a team: the id of the member who acted, or whose builder did. Names need not be unique. */
  actorMember: z.string().optional(),
};

export const reviewMode = z.enum(REVIEW_MODES);

export const tagNames = z.array(z.string().max(255)).max(TAGS_PER_TASK);

const origin = z.union([
  z.object({ kind: z.enum(DERIVATIONS), task: z.string() }),
  z.object({
    kind: z.literal('link'),
    branch: z.string(),
    remote: z.string().nullable(),
    request: z.object({ number: z.number(), forkRef: z.string().nullable() }).optional(),
  }),
]);

export const taskSummary = z.object({
  id: z.string(),
  code: z.string(),
  goal: z.string(),
  status,
  type: z.enum(TASK_TYPES),
  parent: z.string().nullable(),
  branch: z.string(),
  target: z.string(),
  worktree: z.string().nullable(),
  head: z.string().nullable(),
  /** How many commits of its target it lacks. Null without a branch, or until counted. */
  behind: z.number().nullable(),
  waiting: z
    .object({
      reason: z.enum(WAITING_REASONS),
      until: time.nullable(),
      /** In the queue for a slot, from 1. */
      position: z.number().optional(),
      /** The tasks that its running agent waits for. */
      on: z.array(z.string()).optional(),
    })
    .nullable(),
  /** The task whose landing starts this one. */
  after: z.string().nullable(),
  /** The task or branch that this one was made from. */
  origin: origin.nullable(),
  /** Set if it is one of several attempts at the prompt of the task `of`. */
  attempt: z
    .object({
      of: z.string(),
      number: z.number(),
      count: z.number(),
      winner: z.string().nullable(),
    })
    .nullable(),
  /** For a cluster: its direct subtasks. `expected` is all but the closed and the deferred. */
  cluster: z
    .object({
      accepted: z.number(),
      expected: z.number(),
      closed: z.number(),
      running: z.array(z.string()),
      deferred: z.array(z.string()),
    })
    .nullable(),
  /** Set while it is set aside. */
  deferred: z.object({ reason: z.string(), ...byActor }).nullable(),
  /** Its parent is a working cluster, whose agent reviews it, so it is not in a person's queue. */
  withCluster: z.boolean(),
  /** Only in a team, while a member works in it from an environment of their own. */
  heldBy: z.object({ member: z.string(), name: z.string() }).optional(),
  /** Its latest pull request, open or not. */
  pullRequest: pullRequest.nullable(),
  tags: z.array(z.string()),
  agent: z.string().nullable(),
  model: z.string().nullable(),
  effort: z.enum(EFFORTS).nullable(),
  /** Null follows `review.mode` in lazy.toml. */
  review: reviewMode.nullable(),
  turnCount: z.number(),
  /** The agent's own line about what it is doing. */
  progress: z.string().nullable(),
  /** Set when the agent declared the work done in its last turn. */
  final: z.object({ note: z.string() }).nullable(),
  stopped: z.object({ reason: z.string() }).nullable(),
  /** Why the task is not getting on. */
  problem: problem.nullable(),
  actions: z.array(z.enum(TASK_ACTIONS)),
  /** In lists and details: whether its agent can pair and chat at all. */
  isInteractive: z.boolean().optional(),
  createdAt: time,
  updatedAt: time,
});
export type TaskSummary = z.infer<typeof taskSummary>;

const awaitingTask = taskSummary.extend({
  /** When it took its status. */
  since: time,
  /** When its agent's last turn of any kind ended. Without one, the same as `since`. */
  lastActive: time,
  /** What an ask would be answered from. Null if it has never run. */
  answersFrom: z.enum(ANSWER_SOURCES).nullable(),
  /** Asks that await an answer. */
  pendingAsks: z.number(),
  /** Its subtasks at any depth, ended ones included. */
  descendants: z.number(),
  /** Comments that ride its next unblock. */
  queuedComments: z.number(),
  /** Open raised items that hold up its accept. */
  blockingItems: z.number(),
});
export type AwaitingTask = z.infer<typeof awaitingTask>;

const relative = taskSummary.pick({ code: true, goal: true, status: true });

export const subtask = taskSummary.pick({ code: true, goal: true, status: true, deferred: true });
export type Subtask = z.infer<typeof subtask>;

const taskDetail = taskSummary.extend({
  prompt: z.string(),
  promptVersion: z.number(),
  base: z.string().nullable(),
  /** The squash commit of the last accept. */
  landed: z.string().nullable(),
  /** The task and commit that took the last accept back. */
  reverted: z.object({ task: z.string(), commit: z.string() }).nullable(),
  /** What is still to be done after its accept. */
  followThrough: z.array(pendingStep),
  /** Whether it is about to be moved onto another target. */
  moving: z.boolean(),
  subtasks: z.array(subtask),
  /** The tasks that start when this one lands. */
  dependents: z.array(relative),
  /** The tasks that were made from this one. */
  derived: z.array(relative.extend({ kind: z.enum(DERIVATIONS) })),
  commits: z.array(z.object({ id: z.string(), subject: z.string() })),
  /** Stored, and not yet given to the agent. */
  queuedFeedback: z.array(z.object({ body: z.string(), ...byActor })),
  history: z.array(
    z.object({
      from: status.nullable(),
      to: status,
      reason: z.string().nullable(),
      at: time,
      ...byActor,
    }),
  ),
  /** Each action that is not in `actions`, with the reason. */
  refusals: z.partialRecord(z.enum(TASK_ACTIONS), problem),
});
export type TaskDetail = z.infer<typeof taskDetail>;

/** Whatever is given sticks for later turns. */
export const agentChoice = {
  agent: shortText.optional(),
  model: shortText.optional(),
  effort: z.enum(EFFORTS).optional(),
};

export const goal = z
  .string()
  .trim()
  .min(1, 'must not be blank')
  .max(1000, 'is over the limit of 1,000 characters; the rest belongs in the prompt');

/** What may be said of any new task. */
export const newTask = z.object({
  goal: goal.optional(),
  code: z.string().max(255).optional(),
  prompt: longText.optional(),
  parent: taskName.optional(),
  type: z.enum(TASK_TYPES).optional(),
  review: reviewMode.optional(),
  tags: tagNames.optional(),
  ...agentChoice,
});
export type NewTaskParams = z.infer<typeof newTask>;

export const taskMethods = {
  'lazy/tasks/create': method({
    summary:
      'Adds a task to the backlog. `parent` is the task or branch that it will land on; without one, it lands where `beside` or `after` does. It starts when `after` lands.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: newTask.extend({ goal, beside: taskName.optional(), after: taskName.optional() }),
    result: taskSummary,
  }),
  'lazy/tasks/edit': method({
    summary: 'Changes a task. A new goal or prompt is kept as a new version.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      goal: goal.optional(),
      prompt: longText.optional(),
      type: z.enum(TASK_TYPES).optional(),
      review: reviewMode.optional(),
      ...agentChoice,
    }),
    result: taskSummary,
  }),
  'lazy/tasks/list': method({
    summary:
      'Lists tasks, oldest first. `blocked` is those that need a person, and `following` those that start when another lands. A task must have all of `tags`.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      filter: z.enum(['open', 'all', 'active', 'blocked', 'following']).default('open'),
      tags: tagNames.default([]),
      cursor: cursor.optional(),
      limit: z.int().min(1).max(1000).default(500),
    }),
    result: page(taskSummary),
  }),
  'lazy/tasks/reviewQueue': method({
    summary: 'Lists the tasks that need a person, oldest first, with what waits on each.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ cursor: cursor.optional() }),
    result: page(awaitingTask),
  }),
  'lazy/tasks/ended': method({
    summary: 'Lists the accepted and abandoned tasks, the last to change first.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      cursor: pairCursor.optional(),
      limit: z.int().min(1).max(1000).default(100),
    }),
    result: page(taskSummary),
  }),
  'lazy/tasks/count': method({
    summary: 'Counts tasks by status.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({ counts: z.partialRecord(status, z.number()) }),
  }),
  'lazy/tasks/throughput': method({
    summary:
      'Counts the tasks that were started, submitted, accepted and abandoned on each of the last days, oldest day first.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      days: z.int().min(1).max(366).default(14),
      /** How far ahead of UTC the caller's clock is, which decides when a day begins. */
      utcOffsetMinutes: z.int().min(-1440).max(1440).default(0),
    }),
    result: z.object({
      days: z.array(
        z.object({
          date: z.string(),
          started: z.number(),
          submitted: z.number(),
          accepted: z.number(),
          abandoned: z.number(),
        }),
      ),
    }),
  }),

  'lazy/tasks/get': method({
    summary: 'Reads one task, with its prompt, commits and status history.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: taskDetail,
  }),
  'lazy/tasks/prompts': method({
    summary: "Lists every version of a task's goal and prompt, oldest first.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(
      z.object({ version: z.number(), goal: z.string(), prompt: z.string(), at: time, ...byActor }),
    ),
  }),
  'lazy/tasks/wait': method({
    summary:
      'Answers when the first of the tasks needs a person or has ended. With none named, it waits for the active ones.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      tasks: z.array(taskName).max(1000).default([]),
      timeoutSeconds: z.number().min(0).max(2_000_000).optional(),
    }),
    result: taskSummary,
  }),
  'lazy/tasks/stop': method({
    summary: 'Ends the running turn, or cancels the one that is waiting.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, reason: longText.optional() }),
    result: taskSummary,
  }),
};
