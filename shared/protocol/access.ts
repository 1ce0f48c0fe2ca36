import { z } from 'zod';
import { method, nothing, PERSON } from './method';

export const accessMethods = {
  'lazy/access/refusals': method({
    summary:
      "Says why the caller's role is not enough, for each method and each role that it is not enough for. Both are empty outside a team.",
    effect: 'read',
    callers: PERSON,
    params: nothing,
    result: z.object({
      methods: z.record(z.string(), z.string()),
      roles: z.record(z.string(), z.string()),
    }),
  }),
};
