import { z } from 'zod';
import { longText, method, PERSON, taskName } from './method';
import { taskSummary } from './tasks';

export const treeMethods = {
  'lazy/tasks/reopen': method({
    summary: 'Brings an ended task back, with its commits and uncommitted files.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskName, reason: longText.optional() }),
    result: taskSummary,
  }),
};
