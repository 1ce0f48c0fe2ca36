import { z } from 'zod';
import { CI_STATES, FORGE_KINDS, HOLD_KINDS, REQUEST_STATES } from '../forge';
import { problem, time } from './method';

const ciState = z.enum(CI_STATES);

/** A task's pull request, as the forge last described it. */
export const pullRequest = z.object({
  forge: z.enum(FORGE_KINDS),
  number: z.number(),
  url: z.string(),
  state: z.enum(REQUEST_STATES),
  draft: z.boolean(),
  /** The branch that it would merge into. */
  base: z.string(),
  /** The commit that the forge has. It differs from the task's head until a push succeeds. */
  head: z.string(),
  /** Null when the forge has reported no check. */
  ci: z
    .object({
      head: z.string(),
      state: ciState,
      checks: z.array(z.object({ name: z.string(), state: ciState, url: z.string().nullable() })),
    })
    .nullable(),
  /** Why the forge did not merge it when it was accepted. */
  hold: z.object({ kind: z.enum(HOLD_KINDS), reason: z.string() }).nullable(),
  /** Why lazy is out of step with the forge. It tries again by itself. */
  problem: problem.nullable(),
  retryAt: time.nullable(),
});
export type PullRequestView = z.infer<typeof pullRequest>;
