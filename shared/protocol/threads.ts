import { z } from 'zod';
import { ANCHOR_SIDES, ANCHOR_STATES } from '../anchor';
import { FORGE_KINDS } from '../forge';
import { ANSWER_SOURCES, MESSAGE_INTENTS, MESSAGE_STATES } from '../thread';
import {
  commitName,
  cursor,
  filePath,
  method,
  objectId,
  openedStream,
  page,
  PERSON_OR_BUILDER,
  problem,
  shortText,
  taskName,
  time,
  words,
} from './method';
import { byActor, taskSummary } from './tasks';

const id = z.number().int().positive();
const lineNumber = z.number().int().positive();
const side = z.enum(ANCHOR_SIDES);

/** Present on a comment that came from the task's pull request, whose `actor` is `forge`. */
const forge = z
  .object({ kind: z.enum(FORGE_KINDS), author: z.string(), url: z.string().nullable() })
  .optional();

const threadMessage = z.object({
  id: z.number(),
  thread: z.number(),
  intent: z.enum(MESSAGE_INTENTS),
  ...byActor,
  forge,
  body: z.string(),
  state: z.enum(MESSAGE_STATES),
  /** The turn that carried these words, and when that was recorded. */
  turn: z.number().nullable(),
  deliveredAt: time.nullable(),
  /** Why an ask failed. */
  problem: problem.nullable(),
  /** Set on an answer. */
  source: z.enum(ANSWER_SOURCES).nullable(),
  /** What it said before each edit, oldest first. `turn` is set if a turn left with those words. */
  earlier: z.array(z.object({ body: z.string(), turn: z.number().nullable() })),
  /** Why it cannot be edited, withdrawn or re-sent now. One that is absent is allowed. */
  refusals: z.object({
    edit: problem.optional(),
    withdraw: problem.optional(),
    retry: problem.optional(),
  }),
  at: time,
});
export type ThreadMessageView = z.infer<typeof threadMessage>;

const thread = z.object({
  id: z.number(),
  on: z.enum(['line', 'prose', 'task']),
  /** These five are the position now. A thread that is not on a line is `exact`, with nulls. */
  file: z.string().nullable(),
  side: side.nullable(),
  line: z.number().nullable(),
  endLine: z.number().nullable(),
  anchor: z.enum(ANCHOR_STATES),
  /** Where it was written, which never changes. */
  original: z
    .object({
      file: z.string(),
      side,
      line: z.number(),
      endLine: z.number(),
      commit: z.string(),
      snippet: z.string(),
      /** Set when it was written on the old side of a diff that does not start at the base. */
      wasOldSide: z.boolean().optional(),
    })
    .nullable(),
  /** What stands where an outdated thread's lines were. */
  replacement: z.string().nullable(),
  /** A passage is named by its words, and by the section of the report that it is in, if any. */
  prose: z.object({ quote: z.string(), section: z.string().nullable() }).nullable(),
  /** It belongs to a review that has ended. */
  filed: z.boolean(),
  /** The code of the task that it became. */
  promotedTo: z.string().nullable(),
  /** Why it cannot be promoted now. Absent when it can. */
  refusals: z.object({ promote: problem.optional() }),
  messages: z.array(threadMessage),
});
export type ThreadView = z.infer<typeof thread>;

const threadPlace = z.object({
  thread: z.number(),
  /** These three name the changed file, as `lazy/diff/files` does. */
  path: z.string(),
  oldPath: z.string().nullable(),
  pathBase64: z.string().optional(),
  side,
  line: z.number(),
  endLine: z.number(),
  /** False when neither side has the thread's lines, and this is only where they would be. */
  hasLines: z.boolean(),
});
export type ThreadPlace = z.infer<typeof threadPlace>;

const askRoute = z.object({
  /** Null when the task cannot be asked, and then `problem` says why. */
  route: z.enum(ANSWER_SOURCES).nullable(),
  /** What holds the task, so that an ask would wait for its end. A conversation is a pairing or a chat. */
  waitsFor: z.enum(['turn', 'conversation']).nullable(),
  /** What to tell the person before they type. */
  notice: z.string().nullable(),
  problem: problem.nullable(),
});
export type AskRoute = z.infer<typeof askRoute>;

const note = z.object({
  id: z.number(),
  ...byActor,
  forge,
  body: z.string(),
  state: z.enum(['queued', 'seen']),
  turn: z.number().nullable(),
  at: time,
});
export type NoteView = z.infer<typeof note>;

const oneMessage = { task: taskName, message: id };

export const threadMethods = {
  'lazy/threads/list': method({
    summary: "Lists a task's threads, oldest first, each at its position now.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, filed: z.boolean().optional(), cursor: cursor.optional() }),
    result: page(thread).extend({ pendingComments: z.number() }),
  }),
  'lazy/threads/places': method({
    summary:
      "Says where a task's threads stand in the diff of `range`, by default its whole branch. It leaves out those that are on no file of that diff.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      range: z.object({ from: objectId, to: objectId }).optional(),
      cursor: cursor.optional(),
    }),
    result: page(threadPlace).extend({ from: z.string(), to: z.string() }),
  }),
  'lazy/threads/post': method({
    summary:
      'Stores a comment or an ask: on `lines`, on `prose`, as a reply in `thread`, or (an ask only) on the task. Answers before the agent does.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      intent: z.enum(['comment', 'ask']),
      body: words,
      lines: z
        .object({
          file: filePath,
          side: side.default('new'),
          line: lineNumber,
          endLine: lineNumber.optional(),
          /** The head that the reviewer is looking at. */
          head: commitName.optional(),
          /** The `from` of their diff, which matters on the old side when it is not the base. */
          from: objectId.optional(),
        })
        .optional(),
      prose: z.object({ quote: words, section: shortText.optional() }).optional(),
      thread: id.optional(),
    }),
    result: threadMessage,
  }),
  'lazy/threads/wait': method({
    summary:
      "Answers when an ask has been answered, has failed or has been withdrawn. `sessionId` is the agent's own id for the task's session, and null unless the answer came from a session.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object(oneMessage),
    result: z.object({
      ask: threadMessage,
      answer: threadMessage.nullable(),
      sessionId: z.string().nullable(),
    }),
  }),
  'lazy/threads/watch': method({
    summary:
      'Streams what the agent writes in answer to an ask, from its first word, and ends when the ask does.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object(oneMessage),
    result: openedStream,
  }),
  'lazy/threads/route': method({
    summary: 'Says who would answer an ask now, or why nobody can.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: askRoute,
  }),
  'lazy/threads/edit': method({
    summary: 'Rewords a message that the agent has yet to take. The earlier words are kept.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ ...oneMessage, body: words }),
    result: threadMessage,
  }),
  'lazy/threads/withdraw': method({
    summary: 'Takes back a message that the agent has yet to take. It stays in its thread.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object(oneMessage),
    result: threadMessage,
  }),
  'lazy/threads/retry': method({
    summary: 'Sends a failed ask again. Does nothing to one that is under way.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object(oneMessage),
    result: threadMessage,
  }),
  'lazy/threads/seed': method({
    summary: 'Gives the goal, code and prompt that promoting a thread would use by default.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, thread: id }),
    result: z.object({ goal: z.string(), code: z.string(), prompt: z.string() }),
  }),
  'lazy/threads/promote': method({
    summary: 'Makes a backlog task of an answered thread, once.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      thread: id,
      relation: z.enum(['subtask', 'peer']).default('subtask'),
      goal: shortText.optional(),
      code: shortText.optional(),
      prompt: words.optional(),
    }),
    result: taskSummary,
  }),
  'lazy/notes/add': method({
    summary: "Leaves a note for the agent's next prompt. It starts nothing and gates nothing.",
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, body: words }),
    result: note,
  }),
  'lazy/notes/list': method({
    summary: "Lists a task's notes, oldest first.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, cursor: cursor.optional() }),
    result: page(note),
  }),
};
