import type { z } from 'zod';

/** A field that a later version may drop or change must not cost the whole event. */
export function lenient<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** It comes back as an argument of the next turn's command. */
export const SESSION_ID = /^\w[\w-]{0,127}$/;

/** Null for JSON of another shape. A wrapper script or the CLI itself may print a notice too. */
export function parseLine<Value>(
  schema: z.ZodType<Value>,
  line: string,
): Value | 'not_json' | null {
  try {
    return schema.safeParse(JSON.parse(line)).data ?? null;
  } catch {
    return 'not_json';
  }
}

/** Null for any line that is not of this shape, such as the half that a killed CLI leaves. */
export function parseRow<Value>(schema: z.ZodType<Value>, line: string): Value | null {
  const row = parseLine(schema, line);
  return row === 'not_json' ? null : row;
}
