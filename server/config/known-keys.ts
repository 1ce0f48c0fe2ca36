import { z } from 'zod';
import { nearestName } from '../../shared/nearest-name';
import { dotted, isTable, type KeyPath, type TomlTable } from './key-path';
import { configSchema, SETTING_FACTS, type SettingFacts } from './schema';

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

/** The setting that is at `path`, or that holds it. */
export function settingAt(path: KeyPath): KnownSetting | null {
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

/** The known key that an unknown one was probably meant to be. */
export function nearestKey(path: readonly string[]): string | null {
  const nearest = respelled(path) ?? inAnotherTable(path);
  return nearest && dotted(nearest);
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
