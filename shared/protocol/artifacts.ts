import { z } from 'zod';
import { method, openedStream, PERSON_OR_BUILDER, shortText, taskName, time } from './method';
import { byActor } from './tasks';

const artifact = z.object({
  id: z.number(),
  name: z.string(),
  /** In bytes. */
  size: z.number(),
  /** Judged by content: a raster image's own type, `text/plain` or `application/octet-stream`. */
  mediaType: z.string(),
  sha256: z.string(),
  /** Null unless it is meant for the agent. */
  attachment: z.object({ deliveredInTurn: z.number().nullable() }).nullable(),
  ...byActor,
  at: time,
});
export type ArtifactInfo = z.infer<typeof artifact>;

export const artifactMethods = {
  'lazy/artifacts/list': method({
    summary: "Lists a task's artifacts, oldest first.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName }),
    result: z.object({ artifacts: z.array(artifact) }),
  }),
  'lazy/artifacts/add': method({
    summary: 'Keeps a file with a task. With `attach`, the agent is given it on its next turn.',
    effect: 'write',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      task: taskName,
      name: shortText,
      base64: z
        .string()
        .refine((text) => !/[^A-Za-z0-9+/]/.test(text.replace(/==?$/, '')), 'must be base64'),
      attach: z.boolean().default(false),
    }),
    result: artifact,
  }),
  'lazy/artifacts/get': method({
    summary: "Streams an artifact's bytes, given its id, or a name for the newest of that name.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ task: taskName, artifact: z.union([z.int(), shortText]) }),
    result: openedStream.extend({ artifact }),
  }),
};
