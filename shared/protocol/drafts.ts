import { z } from 'zod';
import { MOST_TICKS_AT_ONCE } from '../drafts';
import {
  cursor,
  filePath,
  longText,
  method,
  nothing,
  page,
  PERSON,
  taskName,
  time,
  words,
} from './method';

/** `feedback` and `accept_reason` are the daemon's. A client names every other box itself. */
const box = z.string().min(1).max(5000);

/** Enough for a client to reopen the box, or to label it when its place is not on the page. */
const place = z.object({
  file: filePath.optional(),
  side: z.enum(['old', 'new']).optional(),
  line: z.int().min(1).optional(),
  endLine: z.int().min(1).optional(),
  quote: z.string().max(10_000).optional(),
  thread: z.union([z.string().max(255), z.int()]).optional(),
  caret: z.int().min(0).optional(),
});
export type DraftPlace = z.infer<typeof place>;

const draft = z.object({ box, text: z.string(), place: place.nullable(), savedAt: time });

const blob = z
  .string()
  .regex(/^[0-9a-f]{40,64}$/, 'must be a full object id')
  .nullable();

/** A tick names the content that it was given for, so changed content comes back unticked. */
const tick = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), path: filePath, oldBlob: blob, newBlob: blob }),
  z.object({ kind: z.literal('step'), text: words }),
  z.object({
    kind: z.literal('card'),
    id: z.string().min(1).max(255),
    version: z.string().max(255),
  }),
]);
export type Tick = z.infer<typeof tick>;

export const draftMethods = {
  'lazy/drafts/list': method({
    summary: "Lists the caller's unsent boxes on a task.",
    effect: 'read',
    callers: PERSON,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(draft),
  }),
  'lazy/drafts/save': method({
    summary: "Saves one of the caller's boxes and leaves the others alone. Blank text discards it.",
    effect: 'write',
    callers: PERSON,
    role: 'viewer',
    params: z.object({ task: taskName, box, text: longText, place: place.optional() }),
    result: nothing,
  }),
  'lazy/drafts/keep': method({
    summary:
      'Says that the unblock with this `message` comes from another box, so the feedback draft outlives it. Call it before the unblock.',
    effect: 'write',
    callers: PERSON,
    role: 'viewer',
    params: z.object({ task: taskName, message: words }),
    result: nothing,
  }),
  'lazy/drafts/ticks': method({
    summary: "Lists the caller's ticks on a task. One holds while its content is what is shown.",
    effect: 'read',
    callers: PERSON,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(tick),
  }),
  'lazy/drafts/tick': method({
    summary: 'Ticks or unticks one file, verification step or card for the caller.',
    effect: 'write',
    callers: PERSON,
    role: 'viewer',
    params: z.object({ task: taskName, tick, ticked: z.boolean().default(true) }),
    result: nothing,
  }),
  'lazy/drafts/batch': method({
    summary: 'Ticks or unticks several things for the caller in one write.',
    effect: 'write',
    callers: PERSON,
    role: 'viewer',
    params: z.object({
      task: taskName,
      ticks: z.array(tick).max(MOST_TICKS_AT_ONCE),
      ticked: z.boolean().default(true),
    }),
    result: nothing,
  }),
};
