import { z } from 'zod';
import { ACTOR_KINDS } from '../call';
import {
  commitName,
  longText,
  method,
  PERSON,
  PERSON_OR_BUILDER,
  problem,
  taskName,
  time,
  words,
} from './method';
import { passphrase } from './protection';
import { taskSummary } from './tasks';

const MOST_AT_ONCE = 1000;

const waivers = z.object({
  allowReviewIssues: z.boolean().default(false),
  allowQueuedComments: z.boolean().default(false),
  allowCiIssues: z.boolean().default(false),
});

const gateParams = z.object({
  task: taskName,
  head: commitName.optional(),
  approveFiles: z.array(z.string()).default([]),
  ...waivers.shape,
});

const wording = z.object({
  reason: longText.optional(),
  /** Takes the place of `git.commit_template`. */
  commitMessage: words.optional(),
  /** False keeps the reason out of a `commitMessage` that was edited from the preview. */
  appendReason: z.boolean().optional(),
});

const landing = z.object({
  task: taskSummary,
  commit: z.string(),
  /** Follow-through that failed and is being retried. The work has landed regardless. */
  pending: z.array(problem),
});

const checkRun = z.object({
  command: z.string(),
  /** The task's head then, and the squash of it that was checked. */
  head: z.string(),
  commit: z.string(),
  /** Whether only lazy's own clean syncs have followed that head. */
  isCurrent: z.boolean(),
  /** Null if it passed. */
  failure: problem.nullable(),
  /** One sentence on how a failure ended. */
  ending: z.string().nullable(),
  /** Untrusted text. The middle of a long output is left out. */
  output: z.string(),
  startedAt: time,
  endedAt: time,
});
export type CheckRun = z.infer<typeof checkRun>;

const queueEntry = z.object({
  task: z.string(),
  goal: z.string(),
  target: z.string(),
  /** From 1, within its target's queue. */
  place: z.number(),
  stage: z.enum(['waiting', 'checking', 'landing']),
  isRemovable: z.boolean(),
  acceptedBy: z.object({ kind: z.enum(ACTOR_KINDS), name: z.string().nullable() }),
  queuedAt: time,
});
export type QueueEntry = z.infer<typeof queueEntry>;

export const mergeMethods = {
  'lazy/merge/gates': method({
    summary: 'Lists every reason for which an accept with these params would be refused.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: gateParams,
    result: z.object({
      gates: z.array(problem),
      /** Worth knowing, and no reason to refuse. */
      warnings: z.array(z.string()),
      /** Null if the project has no accept check. */
      check: z
        .object({
          command: z.string(),
          lastFailure: problem.nullable(),
          /** Whether the task has had new work since it was last checked. */
          hasChanged: z.boolean(),
        })
        .nullable(),
      /** The tasks that would land on the target first. */
      ahead: z.array(z.string()),
    }),
  }),
  'lazy/merge/message': method({
    summary: 'Gives the message that the squash commit of an accept with these params would have.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: wording.extend({ task: taskName }),
    result: z.object({ message: z.string(), head: z.string().nullable() }),
  }),
  'lazy/merge/accept': method({
    summary:
      "Lands a task on its target as one commit. With `head`, refuses if more than lazy's own clean syncs has followed that commit.",
    effect: 'write',
    callers: PERSON,
    params: gateParams.extend({ ...wording.shape, passphrase: passphrase.optional() }),
    result: landing,
  }),
  'lazy/merge/batch': method({
    summary:
      'Queues several accepts in the order given, and answers when each has landed or been refused. A missing or wrong passphrase refuses them all.',
    effect: 'write',
    callers: PERSON,
    params: waivers.extend({
      tasks: z.array(taskName).min(1).max(MOST_AT_ONCE),
      /** By task code, what `head` is to a single accept. */
      heads: z.record(z.string(), commitName).optional(),
      reason: longText.optional(),
      /** By task code, a reason in place of `reason`. */
      reasons: z.record(z.string(), longText).optional(),
      passphrase: passphrase.optional(),
    }),
    result: z.object({
      outcomes: z.array(
        z.object({ task: z.string(), landed: landing.nullable(), refusal: problem.nullable() }),
      ),
    }),
  }),
  'lazy/queue/list': method({
    summary: "Lists the accepts that have not ended, in the order of each target's queue.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ target: taskName.optional() }),
    result: z.object({ entries: z.array(queueEntry) }),
  }),
  'lazy/queue/remove': method({
    summary: 'Takes a task that is waiting or being checked out of the queue.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskName }),
    result: taskSummary,
  }),
  'lazy/checks/last': method({
    summary: "Gives a task's last accept check that came to an end, with its output.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ task: z.string(), check: checkRun.nullable() }),
  }),
  'lazy/checks/send': method({
    summary:
      'Syncs a task whose accept check failed, and starts a turn with the output. Answers once the agent has launched.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: taskSummary,
  }),
};
