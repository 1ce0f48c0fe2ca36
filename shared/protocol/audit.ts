import { z } from 'zod';
import { cursor, method, page, PERSON_OR_BUILDER, taskName, time } from './method';
import { since } from './stats';
import { usage } from './turns';

export const AUDIT_KINDS = ['request', 'denial', 'egress'] as const;

const auditEntry = z.object({
  id: z.number(),
  at: time,
  /** A model request, a denied tool call, or a connection out of a container. */
  kind: z.enum(AUDIT_KINDS),
  /** Its code. */
  task: z.string(),
  turn: z.number().nullable(),
  /** The endpoint, the tool with what it was aimed at, or the host and port. */
  target: z.string(),
  outcome: z.enum(['allowed', 'denied', 'failed']),
  /** Why it was denied, or the class of its failure. */
  reason: z.string().nullable(),
  request: z
    .object({
      agent: z.string(),
      /** In a team: the member whose credential it spent, or null for the project's. */
      payer: z.string().nullable().optional(),
      model: z.string().nullable(),
      status: z.number().nullable(),
      isFallback: z.boolean(),
      firstByteMs: z.number().nullable(),
      totalMs: z.number(),
      usage: usage.nullable(),
    })
    .nullable(),
});
export type AuditEntry = z.infer<typeof auditEntry>;

/** Null without a request that succeeded. */
const percentiles = z.object({ p50: z.number(), p95: z.number(), p99: z.number() }).nullable();

const endpointLatency = z.object({
  endpoint: z.string(),
  requests: z.number(),
  failed: z.number(),
  /** Those that it got as a fallback. */
  asFallback: z.number(),
  firstByteMs: percentiles,
  totalMs: percentiles,
});
export type EndpointLatency = z.infer<typeof endpointLatency>;

const denial = z.object({
  kind: z.enum(['tool', 'egress']),
  subject: z.string(),
  reason: z.string(),
  /** The key of lazy.toml that would allow it, and what to write there. */
  setting: z.string().nullable(),
  remedy: z.string().nullable(),
  count: z.number(),
  /** Of the last time. */
  turn: z.number().nullable(),
  at: time,
});
export type Denial = z.infer<typeof denial>;

export const auditMethods = {
  'lazy/stats/audit': method({
    summary: "Lists the proxy's audit trail, newest first.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName.optional(),
      kind: z.enum(AUDIT_KINDS).optional(),
      outcome: auditEntry.shape.outcome.optional(),
      since: since.optional(),
      cursor: cursor.optional(),
      limit: z.int().min(1).max(1000).default(50),
    }),
    result: page(auditEntry).extend({ retentionDays: z.number() }),
  }),
  'lazy/stats/latency': method({
    summary:
      'Gives the latency of each model endpoint, over the latest requests of the audit trail. `from` is the time of the oldest.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName.optional(), since: since.optional() }),
    result: z.object({ endpoints: z.array(endpointLatency), from: time.nullable() }),
  }),
  'lazy/denials/list': method({
    summary: 'Lists the tool calls and connections that a task was denied, latest first.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ denials: z.array(denial) }),
  }),
};
