import { z } from 'zod';
import { cursor, filePath, method, page, PERSON_OR_BUILDER, taskName, time } from './method';

export const sectionKind = z.enum([
  'behavior_change',
  'capabilities_lost',
  'how_to_verify',
  'implementation',
  'what_was_done',
  'commentary',
]);

export const tier = z.enum(['core', 'tests', 'docs', 'generated', 'other']);

const section = z.object({ kind: sectionKind, body: z.string() });
export type ReportSection = z.infer<typeof section>;

const note = z.string().optional();

export const groupItem = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), file: filePath, note }),
  z.object({
    kind: z.literal('snippet'),
    file: filePath,
    start: z.int().min(1),
    end: z.int().min(1),
    side: z.enum(['old', 'new']).default('new'),
    note,
  }),
  z.object({ kind: z.literal('prose'), body: z.string() }),
]);

const heading = { id: z.string(), title: z.string(), summary: z.string(), tier };

const group = z.object({ ...heading, items: z.array(groupItem) });
export type ReportGroup = z.infer<typeof group>;

const step = z.object({
  /** A hash of the text, so a step that is rewritten loses its tick. */
  key: z.string(),
  text: z.string(),
  commands: z.array(z.string()),
});
export type VerificationStep = z.infer<typeof step>;

const screenshot = z.object({
  /** The artifact's id. */
  artifact: z.number(),
  name: z.string(),
  mediaType: z.string(),
  caption: z.string(),
});
export type Screenshot = z.infer<typeof screenshot>;

const turnReport = z.object({
  turn: z.number(),
  at: time,
  sections: z.array(section),
  groups: z.array(group),
  steps: z.array(step),
  screenshots: z.array(screenshot),
});
export type TurnReport = z.infer<typeof turnReport>;

const report = turnReport.extend({
  /** The steps of earlier reports, newest first, up to about a megabyte. */
  earlier: z.array(
    z.object({ turn: z.number(), superseded: z.literal(true), steps: z.array(step) }),
  ),
});
export type Report = z.infer<typeof report>;

const region = z.object({
  ...heading,
  /** The accepted subtask that the region stands for, by its code. */
  owner: z.string().nullable(),
  fileCount: z.number(),
  /** The first 100. The diff of the region lists them all. */
  files: z.array(z.string()),
  additions: z.number(),
  deletions: z.number(),
});
export type Region = z.infer<typeof region>;

export const reportMethods = {
  'lazy/reports/get': method({
    summary: "Gives a task's latest report, with its verification steps and screenshots.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ report: report.nullable() }),
  }),
  'lazy/reports/list': method({
    summary: 'Lists the report of each turn that filed one, oldest first.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(turnReport),
  }),
  'lazy/reports/regions': method({
    summary:
      'Divides the change by the groups of the latest report, or else by accepted subtask, with "Other changes" last.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ regions: z.array(region) }),
  }),
};
