import { z } from 'zod';
import { LONGEST_NAME, MOST_NAMES_AT_ONCE } from '../linked-names';
import { method, PERSON } from './method';

const named = z.discriminatedUnion('kind', [
  z.object({ name: z.string(), kind: z.literal('task'), code: z.string() }),
  z.object({ name: z.string(), kind: z.literal('raised') }),
]);
export type Named = z.infer<typeof named>;

export const nameMethods = {
  'lazy/names/resolve': method({
    summary:
      "Says which of some words are a task's code, eight or more characters of its id, or a raised item's id. A task wins over an item, and the start of several tasks' ids names nothing.",
    effect: 'read',
    callers: PERSON,
    params: z.object({ names: z.array(z.string().max(LONGEST_NAME)).max(MOST_NAMES_AT_ONCE) }),
    result: z.object({ found: z.array(named) }),
  }),
};
