import { z } from 'zod';
import { method, nothing, PERSON_OR_BUILDER } from './method';

export const choiceMethods = {
  'lazy/branches/list': method({
    summary:
      "Lists the 1,000 most recently changed branches, local and remote, that are no task's own.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({ branches: z.array(z.object({ name: z.string(), isRemote: z.boolean() })) }),
  }),
  'lazy/agents/list': method({
    summary: 'Lists the agent profiles that a task can name.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({
      agents: z.array(
        z.object({
          name: z.string(),
          harness: z.string(),
          model: z.string().nullable(),
          description: z.string().nullable(),
        }),
      ),
    }),
  }),
};
