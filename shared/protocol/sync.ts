import { z } from 'zod';
import { CONFLICT_KINDS } from '../merge-conflict';
import { method, PERSON, PERSON_OR_BUILDER, taskName, words } from './method';
import { taskSummary } from './tasks';

/** A commit to merge, with a name such as `main` or `origin/main`. */
const tip = z.object({ commit: z.string(), name: z.string(), source: z.enum(['local', 'remote']) });

const unfinishedMerge = z.object({
  tip,
  conflictCount: z.int(),
  /** The first 100. `ours` and `theirs` say in words what the task and the other side did. */
  conflicts: z.array(
    z.object({
      path: z.string(),
      kind: z.enum(CONFLICT_KINDS),
      ours: z.string().nullable(),
      theirs: z.string().nullable(),
    }),
  ),
});
export type MergeSummary = z.infer<typeof unfinishedMerge>;

export const abortedMerge = unfinishedMerge.extend({
  /** The commit at which the branch stays. */
  head: z.string(),
  /** A ref with the worktree as it was, half-done resolutions included. Null if it was untouched. */
  keptRef: z.string().nullable(),
});
export type AbortedMerge = z.infer<typeof abortedMerge>;

export const syncMethods = {
  'lazy/sync/run': method({
    summary:
      "Merges a task's branch on the remote into it, then its target. A conflict gets a turn, and the answer comes once that has launched.",
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      /** Feedback, with which the task is unblocked once it is synced. */
      message: words.optional(),
    }),
    result: z.object({
      task: taskSummary,
      outcome: z.enum(['merged', 'up_to_date', 'resolving']),
      /** The tip of the target that was used, or else the commit that conflicts. */
      tip,
      /** What was merged without a conflict, in order. */
      merged: z.array(tip),
      unfinished: unfinishedMerge.nullable(),
    }),
  }),
  'lazy/sync/get': method({
    summary: 'Gives the merge that a task is in the middle of, if any.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ unfinished: unfinishedMerge.nullable() }),
  }),
  'lazy/sync/continue': method({
    summary: 'Commits an unfinished merge whose conflicts a person has resolved in the worktree.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskName }),
    result: z.object({ task: taskSummary, tip }),
  }),
  'lazy/sync/abort': method({
    summary: 'Gives up an unfinished merge, and stops the turn that is working on it.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskName }),
    result: z.object({ task: taskSummary, abortedMerge }),
  }),
};
