import { z } from 'zod';
import { cursor, method, page, PERSON_OR_BUILDER, problem, taskName } from './method';

/** `files` names the first of `count`. */
const conflict = z.object({ files: z.array(z.string()), count: z.number() });

const taskForecast = z.object({
  task: z.string(),
  target: z.string(),
  head: z.string(),
  /** What an accept would run into now. Null if it would merge cleanly. */
  withTarget: conflict.nullable(),
  /** What it would run into if that task, which has the same target, landed first. */
  withTasks: z.array(conflict.extend({ task: z.string() })),
  /** Why there is no forecast. The two fields above then say nothing. */
  problem: problem.nullable(),
});
export type TaskForecast = z.infer<typeof taskForecast>;

export const forecastMethods = {
  'lazy/forecast/list': method({
    summary:
      'Tries the merges of open tasks, or of one, without changing anything. Only committed work counts.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName.optional(),
      cursor: cursor.optional(),
      limit: z.int().min(1).max(100).default(25),
    }),
    result: page(taskForecast),
  }),
};
