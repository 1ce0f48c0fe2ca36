import { z } from 'zod';
import { FILE_KINDS } from '../file-change';
import {
  commitName,
  cursor,
  filePath,
  method,
  objectId,
  openedStream,
  page,
  PERSON_OR_BUILDER,
  shortText,
  taskName,
  time,
} from './method';

/** The whole branch, unless one of `turn`, `commit` and `sinceReview` is given. */
const scope = {
  task: taskName,
  turn: z.int().min(1).optional(),
  commit: commitName.optional(),
  sinceReview: z.boolean().optional(),
  /** Keeps only the files of one region. */
  region: shortText.optional(),
  /** The `from` and `to` of an earlier answer, so that a new commit cannot shift what is read. */
  range: z.object({ from: objectId, to: objectId }).optional(),
};

const oneFile = {
  ...scope,
  file: filePath,
  /** Tells apart names that are not UTF-8 and look alike. */
  pathBase64: z.string().max(8192).optional(),
};

const compared = { from: z.string(), to: z.string() };

const fileChange = z.object({
  path: z.string(),
  oldPath: z.string().nullable(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed', 'type_changed']),
  /** Null for a binary file. */
  additions: z.number().nullable(),
  deletions: z.number().nullable(),
  kind: z.enum(FILE_KINDS),
  oldMode: z.string().nullable(),
  newMode: z.string().nullable(),
  oldBlob: z.string().nullable(),
  newBlob: z.string().nullable(),
  pathBase64: z.string().optional(),
});

const hunk = z.object({
  oldStart: z.number(),
  oldLines: z.number(),
  newStart: z.number(),
  newLines: z.number(),
  heading: z.string(),
  continued: z.boolean(),
  lines: z.array(
    z.object({
      kind: z.enum(['context', 'added', 'removed']),
      oldLine: z.number().nullable(),
      newLine: z.number().nullable(),
      text: z.string(),
      ending: z.enum(['crlf', 'none']).optional(),
      latin1: z.boolean().optional(),
      truncated: z.boolean().optional(),
    }),
  ),
});

const reviewMark = z.object({ head: z.string(), base: z.string(), at: time });

export const diffMethods = {
  'lazy/diff/files': method({
    summary:
      "Lists the files that a task changed: on its whole branch, in one turn or commit, or since the caller's last review.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ ...scope, cursor: cursor.optional() }),
    result: page(fileChange).extend({
      ...compared,
      total: z.number(),
      /** With `sinceReview`, the paths where the reviewed work and a later sync disagreed. */
      conflicts: z.array(z.string()),
      /** The caller's last review of the task, whatever the scope. */
      reviewed: reviewMark.nullable(),
    }),
  }),
  'lazy/diff/hunks': method({
    summary: "Lists one file's changed lines. A long hunk goes on in the next page.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      ...oneFile,
      /** Unchanged lines around each change; 3 by default. */
      context: z.int().min(0).max(1_000_000).optional(),
      cursor: cursor.optional(),
    }),
    result: page(hunk).extend({ ...compared, file: fileChange }),
  }),
  'lazy/diff/contents': method({
    summary: 'Streams the exact bytes of a file, changed or not, on either side of the change.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ ...oneFile, side: z.enum(['old', 'new']) }),
    result: openedStream.extend({
      blob: z.string(),
      size: z.number(),
      /** Such as `image/png`, when the bytes begin as a raster image's do. */
      imageType: z.string().nullable(),
    }),
  }),
  'lazy/diff/patch': method({
    summary: 'Streams the same change as a patch that `git apply` accepts.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object(scope),
    result: openedStream,
  }),
  'lazy/diff/mark': method({
    summary: 'Records that the caller has reviewed a task up to `head`, by default its newest.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    role: 'viewer',
    params: z.object({ task: taskName, head: commitName.optional() }),
    result: reviewMark,
  }),
  'lazy/diff/uncommitted': method({
    summary: "Lists the files in a task's worktree that differ from its last commit.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ files: z.array(z.string()), total: z.number() }),
  }),
};
