import { z } from 'zod';
import { method, nothing, PERSON, PERSON_OR_BUILDER, shortText } from './method';

/** A call that is refused with `passphrase_required` can be repeated with this. */
export const passphrase = z.string().max(1024);

const state = z.enum(['on', 'off']);
const hasPassphrase = z.boolean();

export const protectionMethods = {
  'lazy/protection/list': method({
    summary: 'Lists the branches and tasks into which an accept needs the passphrase.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({ branches: z.array(z.string()), tasks: z.array(z.string()), hasPassphrase }),
  }),
  'lazy/protection/set': method({
    summary:
      'Protects a task, a branch or a pattern of branches in lazy.toml. Turning that off needs the passphrase.',
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({ name: shortText, state, passphrase: passphrase.optional() }),
    result: z.object({
      kind: z.enum(['branch', 'task']),
      name: z.string(),
      state,
      changed: z.boolean(),
      hasPassphrase,
    }),
  }),
  'lazy/passphrase/set': method({
    summary:
      "Sets the passphrase of all this user's projects to `next`. `passphrase` is the one that is set now.",
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({ next: passphrase, passphrase: passphrase.optional() }),
    result: z.object({ hasPassphrase }),
  }),
  'lazy/passphrase/remove': method({
    summary: 'Removes the passphrase. Nothing lands on what is protected until another is set.',
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({ passphrase: passphrase.optional() }),
    result: z.object({ hasPassphrase }),
  }),
};
