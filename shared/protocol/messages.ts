import { z } from 'zod';
import { cursor, method, page, PERSON, PERSON_OR_BUILDER, problem, time } from './method';

const systemMessage = problem.extend({
  id: z.number(),
  /** The code of the task that it is about. */
  task: z.string().nullable(),
  title: z.string(),
  /** `resolved` is for trouble that has ended since. */
  state: z.enum(['unread', 'read', 'resolved']),
  at: time,
});
export type SystemMessage = z.infer<typeof systemMessage>;

export const messageMethods = {
  'lazy/messages/list': method({
    summary: 'Lists system messages, newest first.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      filter: z.enum(['unread', 'all']).default('unread'),
      cursor: cursor.optional(),
      limit: z.int().min(1).max(200).default(100),
    }),
    result: page(systemMessage).extend({ unread: z.number() }),
  }),
  'lazy/messages/get': method({
    summary: 'Gives one system message.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ id: z.int().min(1) }),
    result: systemMessage,
  }),
  'lazy/messages/read': method({
    summary: 'Marks messages as read: those in `ids`, or all of them.',
    effect: 'write',
    callers: PERSON,
    role: 'viewer',
    params: z.object({ ids: z.array(z.int().min(1)).max(1000).optional() }),
    result: z.object({ marked: z.number(), unread: z.number() }),
  }),
};
