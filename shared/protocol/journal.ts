import { z } from 'zod';
import { cursor, method, page, PERSON_OR_BUILDER, taskName, time, words } from './method';
import { byActor } from './tasks';

const journalEntry = z.object({ id: z.number(), body: z.string(), ...byActor, at: time });
export type JournalEntryView = z.infer<typeof journalEntry>;

export const journalMethods = {
  'lazy/journal/add': method({
    summary:
      'Writes in the journal of a task, ended or not. The text enters no prompt and starts nothing.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, body: words }),
    result: journalEntry,
  }),
  'lazy/journal/list': method({
    summary: "Lists a task's journal, oldest first.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(journalEntry),
  }),
};
