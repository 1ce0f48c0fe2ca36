import { z } from 'zod';
import { method, nothing, PERSON, PERSON_OR_BUILDER, time } from './method';

const daemonStatus = z.object({
  pid: z.number(),
  version: z.string(),
  protocol: z.number(),
  project: z.string(),
  root: z.string(),
  startedAt: time,
  /** The codes of the tasks whose interrupted work it took over from the last daemon. */
  resumedAtStart: z.array(z.string()),
  dashboardUrl: z.string().nullable(),
  runningJobs: z.number(),
  environments: z.number(),
  memoryBytes: z.number(),
  /** What to run to get this very daemon again. */
  program: z.object({ node: z.string(), runtime: z.string() }),
});
export type DaemonStatus = z.infer<typeof daemonStatus>;

const runningWork = z.object({
  /** The codes of the tasks that an agent is working on. */
  turns: z.array(z.string()),
  /** The codes of the tasks that are being accepted. */
  accepts: z.array(z.string()),
  builders: z.number(),
  /** Shells, pairings and chats. */
  terminals: z.number(),
  /** Everything under way, asks and syncs included. */
  runningJobs: z.number(),
  /** Whether lazy builds it, `docker.image` names it, or agents run on the host. */
  image: z.enum(['built', 'named', 'none']),
});
export type RunningWork = z.infer<typeof runningWork>;

export const daemonMethods = {
  'lazy/daemon/work': method({
    summary: 'Says what an upgrade would interrupt, and whether it has an image to build.',
    effect: 'read',
    callers: PERSON,
    role: 'admin',
    params: nothing,
    result: runningWork,
  }),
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
    params: z.object({
      when: z.enum(['now', 'if_idle']).default('now'),
      /** With `restart` the caller starts the next daemon, and open builders wait for it. */
      intent: z.enum(['stop', 'restart']).default('stop'),
    }),
    result: z.object({ stopping: z.boolean(), runningJobs: z.number() }),
  }),
};
