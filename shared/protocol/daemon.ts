import { z } from 'zod';
import { method, nothing, PERSON, PERSON_OR_BUILDER, time } from './method';

const daemonStatus = z.object({
  pid: z.number(),
  version: z.string(),
  protocol: z.number(),
  project: z.string(),
  root: z.string(),
  startedAt: time,
  dashboardUrl: z.string().nullable(),
  runningJobs: z.number(),
  environments: z.number(),
  memoryBytes: z.number(),
  /** What to run to get this very daemon again. */
  program: z.object({ node: z.string(), runtime: z.string() }),
});
export type DaemonStatus = z.infer<typeof daemonStatus>;

export const daemonMethods = {
  'lazy/daemon/status': method({
    summary: 'Describes the daemon.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: daemonStatus,
  }),
  'lazy/daemon/stop': method({
    summary: 'Shuts the daemon down. Turns that it interrupts resume when it next starts.',
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({ when: z.enum(['now', 'if_idle']).default('now') }),
    result: z.object({ stopping: z.boolean(), runningJobs: z.number() }),
  }),
};
