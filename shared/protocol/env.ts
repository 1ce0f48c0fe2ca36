import { z } from 'zod';
import { method, PERSON, taskName } from './method';

const scope = z.enum(['task', 'project']);

/** Never optional, so that a slip cannot hand one task's secret to all of them. */
const taskOrProject = taskName.nullable();

export const envMethods = {
  'lazy/env/set': method({
    summary:
      'Sets a variable for a task, or for the project if `task` is null. `masked` is false for a value too short to mask.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskOrProject, name: z.string(), value: z.string() }),
    result: z.object({ name: z.string(), scope, task: z.string().nullable(), masked: z.boolean() }),
  }),
  'lazy/env/unset': method({
    summary: "Removes a task's variable, or the project's if `task` is null.",
    effect: 'write',
    callers: PERSON,
    params: z.object({ task: taskOrProject, name: z.string() }),
    result: z.object({ name: z.string(), scope, task: z.string().nullable() }),
  }),
  'lazy/env/list': method({
    summary:
      "Names the variables that a task gets, or the project's if `task` is null. No method gives a value.",
    effect: 'read',
    callers: PERSON,
    role: 'member',
    params: z.object({ task: taskOrProject.default(null) }),
    result: z.object({ variables: z.array(z.object({ name: z.string(), scope })) }),
  }),
};
