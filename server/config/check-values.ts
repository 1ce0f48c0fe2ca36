import type { z } from 'zod';
import { oneLine } from '../../shared/plain-text';
import { TASK_TYPES } from '../../shared/task-type';
import { registryFaults } from './registry-tables';
import { BUILT_IN_PROFILES } from '../agents/registry';
import { containerFaults } from './container-faults';
import { dotted, isTable, type KeyPath, type TomlTable, valueAt } from './key-path';
import { settingAt } from './known-keys';
import { type Config, configSchema, defaultConfig } from './schema';

const MAY_BE_SECRET = 'text that may hold a secret';

export interface WrongValue {
  path: KeyPath;
  /** Names the key, what it is and what is allowed. */
  message: string;
}

/** The config that the valid values make, and what is wrong with the others. */
export function checkValues(document: TomlTable): { config: Config; wrong: WrongValue[] } {
  const remaining = copyOf(document);
  for (const name of BUILT_IN_PROFILES) {
    const builtIn = valueAt(remaining, ['agents', name]);
    if (isTable(builtIn)) builtIn.harness ??= name;
  }

  const wrong = new Map<string, WrongValue>();
  const reject = (found: WrongValue[]): void => {
    for (const value of found) {
      // A required key that was dropped for being wrong is not reported again as missing.
      if (!wrong.has(dotted(value.path))) wrong.set(dotted(value.path), value);
    }
    const holders = found.map(({ path }) => holderOf(remaining, path));
    for (const path of holders) {
      const parent = valueAt(remaining, path.slice(0, -1));
      if (isTable(parent)) Reflect.deleteProperty(parent, path.at(-1) ?? '');
    }
  };

  reject(unknownProfiles(document));
  // A wrong key goes in one round, and the profile that needed it in the next.
  for (let round = 0; round < 5; round++) {
    // Compiling the schema would cost a starting daemon more than it ever saves.
    const result = configSchema.safeParse(remaining, { jitless: true });
    const found = result.success
      ? [...containerFaults(result.data), ...registryFaults(result.data.registries)]
      : result.error.issues.map((issue) => describeIssue(issue, document));
    if (result.success && found.length === 0) {
      return { config: result.data, wrong: [...wrong.values()] };
    }
    reject(found);
  }
  return { config: defaultConfig(), wrong: [...wrong.values()] };
}

function describeIssue(issue: z.core.$ZodIssue, document: TomlTable): WrongValue {
  const path = issue.path.filter((part) => typeof part !== 'symbol');
  const key = dotted(path);
  const setting = settingAt(path);
  if (issue.code === 'invalid_key') {
    const rule = setting
      ? (setting.entries?.name ?? 'letters, digits and underscores, not starting with a digit')
      : 'up to 63 letters, digits, dots, hyphens and underscores, starting with a letter or a digit';
    return { path, message: `${key} has a name that cannot be used. A name is ${rule}.` };
  }
  const value = valueAt(document, path);
  const verb = typeof path.at(-1) === 'number' ? 'has' : 'is';
  const isEntry = setting?.form === 'table' && path.length > setting.path.length;
  const allowed = isEntry
    ? (setting.entries?.allowed ?? 'text in quotes')
    : (setting?.allowed ?? `a table, written [${key}]`);
  const hint =
    setting?.form === 'number' && typeof value === 'string' ? ', without quotes or a unit' : '';
  // What is not a credential's name is likely to be the credential.
  const said =
    path.at(-1) === 'credential' && typeof value === 'string' ? MAY_BE_SECRET : shown(value);
  return { path, message: `${key} ${verb} ${said}. It must be ${allowed}${hint}.` };
}

function unknownProfiles(document: TomlTable): WrongValue[] {
  const profiles = isTable(document.agents) ? Object.keys(document.agents) : [];
  const known = [...new Set([...BUILT_IN_PROFILES, ...profiles])];
  const references = [
    ['agent', 'agent_id'],
    ...TASK_TYPES.map((type) => ['agent', 'by_type', type]),
  ];
  return references.flatMap((path) => {
    const name = valueAt(document, path);
    if (typeof name !== 'string' || known.includes(name.trim())) return [];
    const allowed = `a profile: one of ${known.map(shown).join(', ')}, or a new [agents.NAME] table`;
    return [{ path, message: `${dotted(path)} is ${shown(name)}. It must be ${allowed}.` }];
  });
}

/** What has to go for the rest to be valid: a whole list, or the table that lacks a key. */
function holderOf(document: TomlTable, path: KeyPath): KeyPath {
  const index = path.findIndex((part) => typeof part === 'number');
  if (index !== -1) return path.slice(0, index);
  return valueAt(document, path) === undefined ? path.slice(0, -1) : path;
}

function shown(value: unknown): string {
  if (value === undefined) return 'missing';
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list';
  if (value instanceof Date) return 'a date';
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') {
    return String(value);
  }
  if (typeof value !== 'string') return 'a table';
  const mayBeSecret = /^\s*sk-|:\/\/.*[@?]|[\w-]{32}/.test(value.slice(0, 200));
  if (mayBeSecret) return MAY_BE_SECRET;
  return `"${oneLine(value.length > 60 ? `${value.slice(0, 60)}…` : value)}"`;
}

/** Copies the tables only, and only as deep as a setting can be. */
function copyOf(table: TomlTable, depth = 5): TomlTable {
  return Object.fromEntries(
    Object.entries(table).map(([key, value]) => [
      key,
      isTable(value) && depth > 0 ? copyOf(value, depth - 1) : value,
    ]),
  );
}
