import { z } from 'zod';
import { EFFORTS } from '../turn';
import { method, PERSON, shortText } from './method';
import { terminalSize } from './terminals';

const wish = z.object({
  /** A conversation's number, or the builder's in which something was said last. */
  resume: z.union([z.int().min(1), z.literal('latest')]).optional(),
  /** Whether it runs without its CLI's permission prompts. */
  autonomous: z.boolean().default(true),
  agent: shortText.optional(),
  model: shortText.optional(),
  effort: z.enum(EFFORTS).optional(),
});

export const builderMethods = {
  'lazy/builder/plan': method({
    summary:
      'Says what a builder would run with and what it could do, for its person to agree to. Refuses as opening it would.',
    effect: 'read',
    callers: PERSON,
    role: 'member',
    params: wish,
    result: z.object({
      agent: z.string(),
      model: z.string().nullable(),
      effort: z.enum(EFFORTS).nullable(),
      isSandboxed: z.boolean(),
      /** On the daemon's machine. */
      scratch: z.string(),
      resumes: z.object({ id: z.number(), title: z.string() }).nullable(),
      /** Sentences. */
      posture: z.array(z.string()),
    }),
  }),
  'lazy/builder/open': method({
    summary:
      'Starts a builder in a container of its own, and gives a terminal for the `lazy/terminals` methods. It ends with this connection.',
    effect: 'write',
    callers: PERSON,
    params: wish.extend({ size: terminalSize }),
    result: z.object({ id: z.string() }),
  }),
};
