import { z } from 'zod';
import { ACTOR_KINDS } from '../call';
import { cursor, method, page, PERSON, PERSON_OR_BUILDER, time } from './method';
import { folderVariables, hostPath } from './pairing';
import { usage } from './turns';

const conversationView = z.object({
  id: z.number(),
  kind: z.enum(['builder', 'pair', 'imported']),
  /** The start of its first message. */
  title: z.string(),
  /** Empty for a builder's. */
  folder: z.string(),
  actor: z.enum(ACTOR_KINDS),
  actorName: z.string().nullable(),
  usage: usage.nullable(),
  messageCount: z.number(),
  /** Whether its earliest messages were left out for their size. */
  isCut: z.boolean(),
  isOpen: z.boolean(),
  /** When it began. */
  at: time,
  /** When the last thing was said. */
  saidAt: time,
  /** When lazy last stored something new of it. */
  grewAt: time,
  /** The command that goes on with it. Null while it is open. */
  resume: z.string().nullable(),
});
export type ConversationView = z.infer<typeof conversationView>;

const importable = z.object({
  session: z.string(),
  file: z.string(),
  title: z.string(),
  /** When its file was last written. */
  at: time,
  /** Its number, if lazy has it already. */
  conversation: z.number().nullable(),
});
export type Importable = z.infer<typeof importable>;

export const conversationMethods = {
  'lazy/conversations/list': method({
    summary: 'Lists the conversations that belong to no task, the last spoken in first.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ cursor: cursor.optional(), limit: z.int().min(1).max(200).default(200) }),
    result: page(conversationView),
  }),
  'lazy/conversations/get': method({
    summary:
      "Gives one conversation with its messages. `cursor` is a message's position, from 0, and `next` is null unless more follow.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      id: z.int().min(1),
      cursor: cursor.optional(),
      limit: z.int().min(1).optional(),
    }),
    result: conversationView.extend({
      messages: z.array(z.object({ role: z.enum(['human', 'agent']), text: z.string() })),
      next: z.string().nullable(),
    }),
  }),
  'lazy/conversations/grown': method({
    summary:
      'Counts the conversations that grew after a time, or all. `newest` is the time to ask with once they have been seen.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ after: z.iso.datetime({ offset: true }).optional() }),
    result: z.object({ count: z.number(), newest: time.nullable() }),
  }),
  'lazy/conversations/remove': method({
    summary:
      "Deletes a conversation that is not open: its words, its search hits and a builder's session. Its number is not used again.",
    effect: 'write',
    callers: PERSON,
    role: 'admin',
    params: z.object({ id: z.int().min(1) }),
    result: z.object({ id: z.number() }),
  }),
  'lazy/conversations/importable': method({
    summary:
      "Lists Claude Code's conversations in this project's folders, newest first. `variables` are the client's `HOME` and `CLAUDE_CONFIG_DIR`.",
    effect: 'read',
    callers: PERSON,
    role: 'server',
    params: z.object({ variables: folderVariables, cursor: cursor.optional() }),
    result: page(importable),
  }),
  'lazy/conversations/import': method({
    summary:
      "Adds a conversation of Claude Code's from a file on the daemon's machine, or by its session id or the start of that. One that lazy has already is brought up to date.",
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({
      source: z.union([
        z.object({ file: hostPath.regex(/^\//, 'must be absolute') }),
        z.object({ session: z.string().min(1).max(255), variables: folderVariables }),
      ]),
    }),
    result: conversationView.extend({ outcome: z.enum(['added', 'updated', 'unchanged']) }),
  }),
};
