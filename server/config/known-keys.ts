import { z } from 'zod';
import { nearestName } from '../../shared/nearest-name';
import { SETTING_FACTS, type SettingFacts } from './declare-setting';
import { dotted, isTable, type KeyPath, type TomlTable, valueAt } from './key-path';
import { configSchema } from './schema';

type Schema = z.core.$ZodType;

/** Stands for a name that the user chooses, such as a profile's. */
export const ANY_NAME = 'NAME';

export interface KnownSetting extends SettingFacts {
  path: string[];
}

/** Every setting, in the schema's order. Those of a profile come once for each name given. */
export function knownSettings(profileNames: readonly string[] = [ANY_NAME]): KnownSetting[] {
  const visit = (schema: Schema | undefined, path: string[]): KnownSetting[] => {
    if (schema === undefined) return [];
    const facts = SETTING_FACTS.get(schema);
    if (facts !== undefined) return [{ ...facts, path }];
    const keys = unwrap(schema) instanceof z.ZodRecord ? profileNames : fixedKeys(schema);
    return keys.flatMap((key) => visit(childOf(schema, key), [...path, key]));
  };
  return visit(configSchema, []);
}

/** The keys of each table of a setting such as `[[mounts]]`. None for any other setting. */
export function entrySettings(path: KeyPath): KnownSetting[] {
  const keys = path.map(String);
  const schema = schemaAt(keys);
  const list = schema && unwrap(schema);
  if (!(list instanceof z.ZodArray && list.element instanceof z.ZodObject)) return [];
  return Object.entries<Schema>(list.element.shape).flatMap(([key, child]) => {
    const facts = SETTING_FACTS.get(child);
    return facts ? [{ ...facts, path: [...keys, key] }] : [];
  });
}

/** The setting that is at `path`, or that holds it. */
export function settingAt(path: KeyPath): KnownSetting | null {
  const index = path.findIndex((part) => typeof part === 'number');
  const field = entrySettings(path.slice(0, Math.max(index, 0))).find(
    (setting) => setting.path.at(-1) === path[index + 1],
  );
  if (field) return { ...field, path: path.slice(0, index + 2).map(String) };

  const keys = path.map(String);
  for (let length = 1; length <= keys.length; length++) {
    const schema = schemaAt(keys.slice(0, length));
    const facts = schema && SETTING_FACTS.get(schema);
    if (facts) return { ...facts, path: keys.slice(0, length) };
  }
  return null;
}

export function isKnownKey(path: readonly string[]): boolean {
  return schemaAt(path) !== undefined;
}

/** The keys that a document sets, and those that mean nothing. An unknown table counts once. */
export function sortKeys(document: TomlTable): { set: string[][]; unknown: string[][] } {
  const keys = { set: [] as string[][], unknown: [] as string[][] };
  const visit = (table: TomlTable, schema: Schema, parent: string[]): void => {
    for (const [key, value] of Object.entries(table)) {
      const path = [...parent, key];
      const child = childOf(schema, key);
      if (child === undefined) keys.unknown.push(path);
      else if (isTable(value) && holdsKeys(child)) visit(value, child, path);
      else keys.set.push(path);
    }
  };
  visit(document, configSchema, []);
  return keys;
}

/** The keys that mean nothing in the `[[…]]` tables of the setting at `path`. */
export function unknownEntryKeys(document: TomlTable, path: KeyPath): KeyPath[] {
  const known = entrySettings(path).map((setting) => setting.path.at(-1));
  const entries = valueAt(document, path);
  if (known.length === 0 || !Array.isArray(entries)) return [];
  return entries.flatMap((entry: unknown, index) =>
    Object.keys(isTable(entry) ? entry : {})
      .filter((key) => !known.includes(key))
      .map((key) => [...path, index, key]),
  );
}

/** The known key that an unknown one was probably meant to be. */
export function nearestKey(path: readonly string[]): string | null {
  const nearest = inEntry(path) ?? respelled(path) ?? inAnotherTable(path);
  return nearest && dotted(nearest);
}

function inEntry(path: readonly string[]): string[] | null {
  const list = path.slice(0, -2);
  const names = entrySettings(list).flatMap((setting) => setting.path.slice(-1));
  const match = nearestName(path.at(-1) ?? '', names);
  return match === undefined ? null : [...list, match];
}

function respelled(path: readonly string[]): string[] | null {
  const corrected: string[] = [];
  for (const key of path) {
    const parent = schemaAt(corrected);
    if (parent === undefined) return null;
    const match = childOf(parent, key) === undefined ? nearestName(key, fixedKeys(parent)) : key;
    if (match === undefined) return null;
    corrected.push(match);
  }
  return corrected;
}

function inAnotherTable(path: readonly string[]): string[] | null {
  // Under a table that lazy does not know, an equal name is a coincidence.
  if (!isKnownKey(path.slice(0, -1))) return null;
  return knownSettings().find((setting) => setting.path.at(-1) === path.at(-1))?.path ?? null;
}

function schemaAt(path: readonly string[]): Schema | undefined {
  return path.reduce<Schema | undefined>(
    (schema, key) => schema && childOf(schema, key),
    configSchema,
  );
}

function childOf(schema: Schema, key: string): Schema | undefined {
  const inner = unwrap(schema);
  if (inner instanceof z.ZodRecord) return inner.valueType;
  if (!(inner instanceof z.ZodObject) || !Object.hasOwn(inner.shape, key)) return undefined;
  return inner.shape[key] as Schema;
}

function fixedKeys(schema: Schema): string[] {
  const inner = unwrap(schema);
  return inner instanceof z.ZodObject ? Object.keys(inner.shape) : [];
}

function holdsKeys(schema: Schema): boolean {
  const inner = unwrap(schema);
  return inner instanceof z.ZodObject || inner instanceof z.ZodRecord;
}

function unwrap(schema: Schema): Schema {
  return schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault
    ? schema.unwrap()
    : schema;
}
