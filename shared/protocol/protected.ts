import { z } from 'zod';
import {
  commitName,
  cursor,
  filePath,
  method,
  page,
  PERSON,
  PERSON_OR_BUILDER,
  taskName,
  time,
} from './method';

const decision = z.enum(['approved', 'rejected']);
export type ProtectedDecision = z.infer<typeof decision>;

const protectedFile = z.object({
  path: z.string(),
  /** Set for a rename only. */
  oldPath: z.string().nullable(),
  /** `added` and `extended` occur only for the files that are always protected. */
  violation: z.enum(['changed', 'deleted', 'renamed', 'mode', 'type', 'added', 'extended']),
  /** Null for a deleted file. */
  blob: z.string().nullable(),
  decision: decision.nullable(),
  /** In a team: the member who decided. */
  decidedBy: z.string().optional(),
  /** The agent's reason for the change as it is now. */
  justification: z.string().nullable(),
  nudged: z.boolean(),
});
export type ProtectedFile = z.infer<typeof protectedFile>;

const restoredFile = z.object({ path: z.string(), commit: z.string() });
export type RestoredFile = z.infer<typeof restoredFile>;

const maintainedGroup = z.object({
  title: z.string(),
  pattern: z.string(),
  instructions: z.string(),
  touched: z.boolean(),
  /** The first 100 files of the group that the branch changes. */
  files: z.array(z.string()),
  /** Why the agent left the group as it is: the newest 20 reasons, newest first. */
  reasons: z.array(z.object({ reason: z.string(), turn: z.number(), at: time })),
});
export type MaintainedGroup = z.infer<typeof maintainedGroup>;

export const protectedMethods = {
  'lazy/protected/list': method({
    summary:
      "Lists the protected files that a task's branch changes, and those that lazy has restored.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(protectedFile).extend({
      head: z.string().nullable(),
      /** The latest 1,000. */
      restored: z.array(restoredFile),
    }),
  }),
  'lazy/protected/decide': method({
    summary:
      'Approves or rejects protected files as they are now; null takes a decision back. With `head`, refuses if one of them has changed since that commit.',
    effect: 'write',
    callers: PERSON,
    params: z.object({
      task: taskName,
      files: z.array(filePath).min(1),
      decision: decision.nullable(),
      head: commitName.optional(),
    }),
    result: z.object({ undecided: z.number(), rejected: z.number() }),
  }),
  'lazy/maintained/list': method({
    summary:
      "Says of each maintained group whether the task's branch touches it. Empty while the branch has no change.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ groups: z.array(maintainedGroup) }),
  }),
};
