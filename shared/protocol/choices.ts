import { z } from 'zod';
import { method, nothing, PERSON_OR_BUILDER, problem } from './method';

const agentProfile = z.object({
  name: z.string(),
  harness: z.string(),
  model: z.string().nullable(),
  description: z.string().nullable(),
  endpoint: z.string().nullable(),
  /** A credential's name, or null when none is needed. */
  credential: z.string().nullable(),
  /** False for a built-in profile that has no table in lazy.toml. */
  isConfigured: z.boolean(),
});
export type AgentProfile = z.infer<typeof agentProfile>;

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
    summary:
      'Lists the agent profiles that a task can name. While lazy.toml has errors, `unreadable` gives the first, and the profiles that need no file.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({
      agents: z.array(agentProfile),
      /** By task type, the profile of a task that names none. */
      defaults: z.record(z.string(), z.string()),
      /** Set while lazy.toml has errors. `agents` is then a guess, and only `builtIn` is certain. */
      unreadable: z.object({ problem, builtIn: z.array(agentProfile) }).nullable(),
    }),
  }),
};
