import { z } from 'zod';
import {
  cursor,
  longText,
  method,
  nothing,
  page,
  PERSON,
  PERSON_OR_BUILDER,
  shortText,
  time,
  words,
} from './method';
import { summaryWish, writtenSummary } from './summaries';
import { byActor } from './tasks';

const memoryHeading = z.object({
  name: z.string(),
  /** Its one line in the index. */
  description: z.string(),
  /** Each save, of any memory, has a higher one. */
  version: z.number(),
  ...byActor,
  at: time,
  /** When it was removed or saved over. */
  removedAt: time.nullable(),
});
export type MemoryHeadingView = z.infer<typeof memoryHeading>;

const memory = memoryHeading.extend({ body: z.string() });
export type MemoryView = z.infer<typeof memory>;

/** The sizes are the index's, in characters. */
const indexChange = z.object({ isChanged: z.boolean(), before: z.number(), after: z.number() });
export type IndexChange = z.infer<typeof indexChange>;

export const memoryMethods = {
  'lazy/memory/list': method({
    summary: 'Lists the memories by name, without their texts.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      filter: z.enum(['current', 'removed']).default('current'),
      cursor: cursor.optional(),
      limit: z.int().min(1).max(500).default(200),
    }),
    result: page(memoryHeading),
  }),
  'lazy/memory/get': method({
    summary: 'Gives one memory.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ name: shortText }),
    result: memory,
  }),
  'lazy/memory/versions': method({
    summary: 'Lists every text that a memory has had, newest first, even if it is removed.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ name: shortText, cursor: cursor.optional() }),
    result: page(memory),
  }),
  'lazy/memory/save': method({
    summary:
      'Saves a memory. One of the same name becomes an earlier version, unless `isNew` forbids that.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      name: shortText,
      body: words,
      /** Left out, it stays as it was. Blank, or for a new memory, it is the text's first line. */
      description: longText.optional(),
      isNew: z.boolean().default(false),
    }),
    result: memory,
  }),
  'lazy/memory/remove': method({
    summary: 'Takes a memory out of the index and out of search. Its texts are kept.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ name: shortText }),
    result: z.object({ name: z.string() }),
  }),
  'lazy/memory/restore': method({
    summary: 'Saves an earlier version of a memory again, by default its last.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ name: shortText, version: z.int().min(1).optional() }),
    result: memory,
  }),
  'lazy/memory/index': method({
    summary: 'Gives the index as prompts have it now. Its text is null if there are no memories.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({
      text: z.string().nullable(),
      characters: z.number(),
      isCompacted: z.boolean(),
    }),
  }),
  'lazy/memory/compact': method({
    summary:
      'Shortens the index to the names of the memories that there are now, or to a `summary` of them. No memory changes.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ summary: words.optional() }),
    result: indexChange,
  }),
  'lazy/memory/summarize': method({
    summary:
      "Has an agent write a summary of the memories, at the caller's expense, and compacts the index to it.",
    effect: 'write',
    callers: PERSON,
    params: summaryWish,
    result: indexChange.extend({ summary: writtenSummary }),
  }),
  'lazy/memory/uncompact': method({
    summary: 'Undoes the last compaction of the index.',
    effect: 'write',
    callers: PERSON,
    params: nothing,
    result: indexChange,
  }),
};
