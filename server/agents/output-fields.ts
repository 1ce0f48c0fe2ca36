import type { z } from 'zod';

/** A field that a later version may drop or change must not cost the whole event. */
export function lenient<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** It comes back as an argument of the next turn's command. */
export const SESSION_ID = /^\w[\w-]{0,127}$/;
