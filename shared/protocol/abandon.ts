import { z } from 'zod';
import { longText, method, PERSON, taskName } from './method';
import { abortedMerge } from './sync';
import { taskSummary } from './tasks';

const ending = z.object({
  task: taskName,
  reason: longText.optional(),
  allowDirty: z.boolean().default(false),
});
const ended = z.object({
  task: taskSummary,
  keptFiles: z.array(z.string()),
  abortedMerge: abortedMerge.nullable(),
});

export const abandonMethods = {
  'lazy/tasks/reject': method({
    summary: 'Abandons a task because its work is wrong. The work is kept.',
    effect: 'write',
    callers: PERSON,
    params: ending,
    result: ended,
  }),
  'lazy/tasks/close': method({
    summary: 'Abandons a task because it is no longer wanted. The work is kept.',
    effect: 'write',
    callers: PERSON,
    params: ending,
    result: ended,
  }),
};
