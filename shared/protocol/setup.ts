import { z } from 'zod';
import { SETTING_SOURCES } from '../project-settings';
import { FORGE_KINDS } from '../forge';
import { LEFTOVER_KINDS } from '../leftover-kinds';
import {
  method,
  nothing,
  PERSON,
  PERSON_OR_BUILDER,
  problem,
  remedy,
  shortText,
  time,
} from './method';

const detection = z.object({
  path: z.string(),
  exists: z.boolean(),
  defaultBranch: z.string(),
  remote: z.string().nullable(),
  /** Null unless the remote is on a host. `driver` is null when that host's name does not tell. */
  forge: z.object({ host: z.string(), driver: z.enum(FORGE_KINDS).nullable() }).nullable(),
  engine: z.string().nullable(),
  runner: z.enum(['docker', 'podman']),
  setup: z
    .object({ command: z.string(), inputs: z.array(z.string()), needsTools: z.array(z.string()) })
    .nullable(),
  /** What will stop the first task unless it is seen to. */
  problems: z.array(problem),
});
export type Detection = z.infer<typeof detection>;

const configDiagnostic = z.object({
  severity: z.enum(['error', 'warning']),
  /** From 1. Null for a fault in the file as a whole. */
  line: z.number().nullable(),
  message: z.string(),
});
export type ConfigDiagnostic = z.infer<typeof configDiagnostic>;

const configView = z.object({
  path: z.string(),
  settings: z.array(
    z.object({
      key: z.string(),
      value: z.unknown(),
      source: z.enum(SETTING_SOURCES),
      description: z.string(),
    }),
  ),
  errors: z.array(problem),
  warnings: z.array(z.string()),
  /** The errors and warnings again, for marking them in the file. */
  diagnostics: z.array(configDiagnostic),
});
export type ConfigView = z.infer<typeof configView>;

const credentialKind = z.enum(['api_key', 'oauth']);

const credentialPlace = z.enum(['keychain', 'file', 'team']);

const check = z.object({
  name: z.string(),
  state: z.enum(['ok', 'warning', 'failed']),
  detail: z.string(),
  remedy: remedy.nullable(),
});
export type Check = z.infer<typeof check>;

export const doctorReport = z.object({ at: time, checks: z.array(check) });
export type DoctorReport = z.infer<typeof doctorReport>;

const leftoverKind = z.enum(LEFTOVER_KINDS);

const leftover = z.object({
  id: z.string(),
  name: z.string(),
  detail: z.string(),
  /** Images only. Layers that images share count for each of them. */
  bytes: z.number().nullable(),
  /** Null for one that can be removed. */
  staysBecause: z.string().nullable(),
});
export type Leftover = z.infer<typeof leftover>;

const cleanUpOutcome = z.object({
  /** `keptAt` is the ref that has a worktree's uncommitted files, if it had any. */
  removed: z.array(z.object({ id: z.string(), name: z.string(), keptAt: z.string().nullable() })),
  left: z.array(z.object({ id: z.string(), name: z.string(), reason: z.string() })),
});
export type CleanUpOutcome = z.infer<typeof cleanUpOutcome>;

export const setupMethods = {
  'lazy/config/detect': method({
    summary: 'Finds what a new lazy.toml would say, and writes nothing.',
    effect: 'read',
    callers: PERSON,
    role: 'server',
    params: nothing,
    result: detection,
  }),
  'lazy/config/init': method({
    summary: 'Writes lazy.toml, unless there is one.',
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({ setup: z.enum(['proposed', 'none']).default('proposed') }),
    result: detection.extend({ written: z.boolean() }),
  }),
  'lazy/config/get': method({
    summary: 'Lists the settings in force, with what is wrong in the file.',
    effect: 'read',
    callers: PERSON,
    role: 'admin',
    params: nothing,
    result: configView,
  }),
  'lazy/config/set': method({
    summary: 'Changes one key of lazy.toml and keeps the rest of the file as it is.',
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({ key: shortText, value: z.string().max(100_000) }),
    result: configView,
  }),
  'lazy/auth/list': method({
    summary:
      'Lists the credentials that the daemon can see, and never their values. A member gets only their own.',
    effect: 'read',
    callers: PERSON,
    params: nothing,
    result: z.object({
      credentials: z.array(
        z.object({
          name: z.string(),
          kind: credentialKind,
          source: z.string(),
          /** Only when the source is `stored`. */
          keptIn: credentialPlace.optional(),
          /** A member's, when the key that encrypted it is gone. */
          isLost: z.boolean().optional(),
        }),
      ),
      /** For a member: what the project's default agent needs, and they have yet to connect. */
      missing: z.array(z.string()).optional(),
    }),
  }),
  'lazy/auth/set': method({
    summary: "Stores a credential for all of this user's projects, or a member's own for this one.",
    effect: 'write',
    callers: PERSON,
    params: z.object({
      name: shortText,
      secret: z.string().max(100_000),
      kind: credentialKind.optional(),
    }),
    result: z.object({
      name: z.string(),
      kind: credentialKind,
      keptIn: credentialPlace,
      /** Why a keychain that is there was not used. */
      keychainFault: z.string().nullable(),
    }),
  }),
  'lazy/auth/remove': method({
    summary: "Removes a stored credential, or a member's own.",
    effect: 'write',
    // Someone who has been made a viewer can still take theirs back.
    role: 'viewer',
    callers: PERSON,
    params: z.object({ name: shortText }),
    result: z.object({ removed: z.boolean() }),
  }),
  'lazy/system/doctor': method({
    summary: "Checks what a turn needs, from the daemon's side. `quick` starts no container.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    role: 'admin',
    params: z.object({ depth: z.enum(['quick', 'full']).default('full') }),
    result: z.object({ checks: z.array(check) }),
  }),
  'lazy/system/lastDoctor': method({
    summary: 'Gives the last `full` report of any client, and probes nothing.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    role: 'admin',
    params: nothing,
    result: z.object({ report: doctorReport.nullable() }),
  }),
  'lazy/system/prompts': method({
    summary: 'Gives every prompt that lazy sends to agents, with its `{{placeholders}}` unfilled.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({ prompts: z.array(z.object({ name: z.string(), text: z.string() })) }),
  }),
  'lazy/system/leftovers': method({
    summary: 'Lists what a clean-up would remove, and what it would leave and why.',
    effect: 'read',
    callers: PERSON,
    role: 'admin',
    params: z.object({ kind: leftoverKind }),
    result: z.object({ leftovers: z.array(leftover) }),
  }),
  'lazy/system/cleanUp': method({
    summary: 'Removes the leftovers with these ids, each only if it can still be removed.',
    effect: 'write',
    callers: PERSON,
    role: 'admin',
    params: z.object({ kind: leftoverKind, ids: z.array(z.string().min(1).max(255)).max(10_000) }),
    result: cleanUpOutcome,
  }),
  'lazy/system/build': method({
    summary: "Builds the project's image, or the base image.",
    effect: 'write',
    callers: PERSON,
    role: 'admin',
    params: z.object({
      target: z.enum(['project', 'lazy-runner']).default('project'),
      cache: z.enum(['use', 'ignore']).default('use'),
      /** `newest` builds afresh, the base image too, with the latest agent CLIs. */
      agents: z.enum(['unchanged', 'newest']).default('unchanged'),
    }),
    result: z.object({ image: z.string() }),
  }),
};
