import { z } from 'zod';
import { ACTOR_KINDS } from '../call';
import { FOLDER_VARIABLE } from '../terminal';
import { cursor, method, page, PERSON, PERSON_OR_BUILDER, problem, taskName, time } from './method';
import { usage } from './turns';

const conversation = z.int().min(1);
const path = z
  .string()
  .max(4096)
  .refine((text) => !text.includes('\0'), 'must not hold NUL');

const conversationView = z.object({
  id: z.number(),
  /** The start of its first message. */
  title: z.string(),
  folder: z.string(),
  actor: z.enum(ACTOR_KINDS),
  actorName: z.string().nullable(),
  usage: usage.nullable(),
  at: time,
});
export type ConversationView = z.infer<typeof conversationView>;

export const pairingMethods = {
  'lazy/pairing/begin': method({
    summary:
      "Begins a pairing on the daemon's machine, and gives the command that the client is to run, and where. With a task it holds that task until `end`, or until this connection closes. `variables` are the client's `HOME`, `*_HOME` and `*_CONFIG_DIR`, which say where the agent keeps its sessions.",
    effect: 'write',
    callers: PERSON,
    params: z.object({
      task: taskName.optional(),
      folder: path,
      variables: z.record(z.string().regex(FOLDER_VARIABLE), path),
    }),
    result: z.object({
      conversation: z.number(),
      task: z.string().nullable(),
      command: z.array(z.string()),
      folder: z.string(),
    }),
  }),
  'lazy/pairing/stopped': method({
    summary:
      'Answers when the client has to end the program of a pairing that holds a task, and says why.',
    effect: 'read',
    callers: PERSON,
    params: z.object({ conversation }),
    result: problem,
  }),
  'lazy/pairing/end': method({
    summary: 'Records a pairing whose program has ended. `isKept` is false if nothing came of it.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ conversation }),
    result: z.object({ turn: z.number().nullable(), isKept: z.boolean() }),
  }),
  'lazy/conversations/list': method({
    summary: 'Lists the conversations that belong to no task, newest first.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ cursor: cursor.optional() }),
    result: page(conversationView),
  }),
  'lazy/conversations/get': method({
    summary: 'Gives one conversation with its messages.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ id: conversation }),
    result: conversationView.extend({
      messages: z.array(z.object({ role: z.enum(['human', 'agent']), text: z.string() })),
    }),
  }),
};
