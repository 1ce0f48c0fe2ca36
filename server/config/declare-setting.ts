import { z } from 'zod';
import type * as types from './value-types';

export interface SettingFacts extends Omit<types.ValueType<z.ZodType>, 'schema'> {
  description: string;
}

/** Marks the schemas that are settings; any other is a table of them. */
export const SETTING_FACTS = new WeakMap<z.core.$ZodType, SettingFacts>();

export function table<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodPrefault<z.ZodObject<Shape>> {
  return z.object(shape).prefault({} as z.input<z.ZodObject<Shape>>);
}

export function required<Schema extends z.ZodType>(
  { schema, ...facts }: types.ValueType<Schema>,
  description: string,
): Schema {
  const own = schema.clone();
  SETTING_FACTS.set(own, { ...facts, description });
  return own;
}

export function setting<Schema extends z.ZodType>(
  type: types.ValueType<Schema>,
  fallback: z.util.NoUndefined<z.output<Schema>>,
  description: string,
): z.ZodDefault<Schema> {
  return required({ ...type, schema: type.schema.default(fallback) }, description);
}

/** Blank text counts as unset, since TOML has no null. */
export function optional<Schema extends z.ZodType>(
  type: types.ValueType<Schema>,
  description: string,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  const schema = z.preprocess(
    (value) => (typeof value === 'string' && value.trim() === '' ? undefined : value),
    type.schema.optional(),
  );
  return required({ ...type, schema: schema.optional() }, description);
}

/** A setting that is written as `[[key]]` tables, each with the keys of `entry`. */
export function tables<Entry extends z.ZodObject>(
  key: string,
  entry: Entry,
  description: string,
): z.ZodDefault<z.ZodArray<Entry>> {
  const allowed = `a list of tables, each written [[${key}]]`;
  return required({ form: 'tables', allowed, schema: z.array(entry).default([]) }, description);
}
