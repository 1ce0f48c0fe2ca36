import { z } from 'zod';
import { longText, method, PERSON, problem, remedy, taskName } from './method';
import { passphrase } from './protection';
import { taskSummary } from './tasks';

export const treeMethods = {
  'lazy/tasks/reopen': method({
    summary: 'Brings an ended task back, with its commits and uncommitted files.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskName, reason: longText.optional() }),
    result: taskSummary,
  }),
  'lazy/tasks/reparent': method({
    summary:
      'Moves a task, with only its own work, under another task or onto a branch. A conflict is refused, or with `resolve` gets a sync turn.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskName, parent: taskName, resolve: z.boolean().default(false) }),
    result: z.object({
      task: taskSummary,
      outcome: z.enum(['moved', 'resolving', 'unchanged']),
      /** The head before the move, which is kept under refs/lazy/. Null if it is still the head. */
      formerHead: z.string().nullable(),
    }),
  }),
  'lazy/tasks/revert': method({
    summary:
      "Takes a task's last accept back with a new commit, through the merge queue. With `resolve`, a revert that cannot land stays open as a task, and a conflict gets a sync turn.",
    effect: 'write',
    callers: PERSON,
    params: z.object({
      task: taskName,
      reason: longText.optional(),
      reopen: z.boolean().default(false),
      resolve: z.boolean().default(false),
      passphrase: passphrase.optional(),
    }),
    result: z.object({
      task: taskSummary,
      /** The task that holds the inverse change. */
      revert: taskSummary,
      /** Null while its agent resolves conflicts. */
      commit: z.string().nullable(),
      /** What failed after the revert had landed. */
      pending: z.array(problem),
      /** The way to reopen the task, for a client to offer. */
      offer: remedy.nullable(),
    }),
  }),
};
