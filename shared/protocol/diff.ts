import { z } from 'zod';
import { cursor, method, openedStream, page, PERSON_OR_BUILDER, taskName } from './method';

const scope = { task: taskName, turn: z.int().min(1).optional() };

const fileChange = z.object({
  path: z.string(),
  oldPath: z.string().nullable(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed', 'type_changed']),
  /** Null for a binary file. */
  additions: z.number().nullable(),
  deletions: z.number().nullable(),
});

export const diffMethods = {
  'lazy/diff/files': method({
    summary: 'Lists the files that a task, or one turn of it, changed in its commits.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ ...scope, cursor: cursor.optional() }),
    result: page(fileChange).extend({ from: z.string(), to: z.string() }),
  }),
  'lazy/diff/patch': method({
    summary: 'Streams the same change as a patch that `git apply` accepts.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object(scope),
    result: openedStream,
  }),
  'lazy/diff/uncommitted': method({
    summary: "Lists the files in a task's worktree that differ from its last commit.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ files: z.array(z.string()), total: z.number() }),
  }),
};
