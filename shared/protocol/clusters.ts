import { z } from 'zod';
import { cursor, method, page, PERSON_OR_BUILDER, taskName } from './method';
import { subtask, taskSummary } from './tasks';

/** It travels with the task in every list, so it is short. */
export const deferralReason = z
  .string()
  .trim()
  .max(2000, 'is over the limit of 2,000 characters; the rest belongs in the journal');

const cluster = taskSummary.extend({ subtasks: z.array(subtask) });
export type ClusterView = z.infer<typeof cluster>;

export const clusterMethods = {
  'lazy/clusters/list': method({
    summary:
      'Lists the open or the ended clusters, newest first, each with its first 200 subtasks.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      filter: z.enum(['open', 'ended']).default('open'),
      cursor: cursor.optional(),
    }),
    result: page(cluster),
  }),
  'lazy/tasks/defer': method({
    summary: 'Sets a subtask aside, so that its cluster can finish without it.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, reason: deferralReason.optional() }),
    result: taskSummary,
  }),
  'lazy/tasks/undefer': method({
    summary: 'Has a deferred subtask count for its cluster again. It starts nothing.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: taskSummary,
  }),
};
