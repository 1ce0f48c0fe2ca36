import { z } from 'zod';
import { TASK_STATUSES } from '../task-status';
import { longText, method, PERSON_OR_BUILDER, taskName, time } from './method';

const relatedTask = z.object({
  task: z.string(),
  goal: z.string(),
  status: z.enum(TASK_STATUSES),
  outcome: z.enum(['backlog', 'open', 'accepted', 'reverted', 'rejected', 'closed']),
  /** Why it was rejected or closed, if anyone said. */
  reason: z.string().nullable(),
  updatedAt: time,
});
export type RelatedTask = z.infer<typeof relatedTask>;

export const priorWorkMethods = {
  'lazy/tasks/related': method({
    summary:
      'Lists the few tasks most like a goal and prompt, or like those of `task`, which is left out with its other attempts.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      goal: longText.optional(),
      prompt: longText.optional(),
      task: taskName.optional(),
    }),
    result: z.object({ tasks: z.array(relatedTask) }),
  }),
};
