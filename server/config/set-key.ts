import { Refusal } from '../../shared/refusal';
import { isBuiltInProfile } from '../agents/registry';
import { dotted, parseDotted, valueAt } from './key-path';
import { isKnownKey, settingAt } from './known-keys';
import { describeUnknownKey, parseConfig, problemOfError } from './parse-config';
import { CONFIG_FILE_NAME } from './schema';
import { type TomlLiteral, writeValue } from './toml-edit';
import { parseToml } from './toml-syntax';
import type { ValueForm } from './value-types';

const SEE_KEYS = { next: 'See which keys there are.', command: 'lazy config' };

/** The text of lazy.toml with one key changed. `value` is as typed on a command line. */
export function setKey(text: string, dottedKey: string, value: string): string {
  if (text.includes('\r\n')) {
    return setKey(text.replace(/\r+\n/g, '\n'), dottedKey, value).replaceAll('\n', '\r\n');
  }
  const path = parseDotted(dottedKey.trim()) ?? [dottedKey];
  const form = formOf(path);
  const before = parseConfig(text);
  const syntaxError = before.errors.find(({ key }) => key === null);
  if (syntaxError) throw Refusal.from(problemOfError(syntaxError, CONFIG_FILE_NAME));

  // The harness and its command need each other, so a new profile could start with neither.
  const [table, profile = '', key] = path;
  const startsCommandProfile =
    table === 'agents' &&
    key === 'command' &&
    !isBuiltInProfile(profile) &&
    valueAt(before.document, [table, profile]) === undefined;
  const base = startsCommandProfile
    ? writeValue(text, [table, profile, 'harness'], 'command')
    : text;
  const changed = writeValue(base, path, convert(value, form));

  // Errors elsewhere are let be, or a file with two could not be repaired one key at a time.
  const old = new Set(before.errors.map((error) => error.key).filter((at) => at !== dotted(path)));
  const errors = parseConfig(changed).errors.filter((error) => !old.has(error.key));
  if (errors.length === 0) return changed;
  throw new Refusal('invalid_config', errors.map(({ message }) => message).join('\n'), {
    next: `Give another value, or edit ${CONFIG_FILE_NAME}. Nothing was changed.`,
  });
}

function formOf(path: string[]): ValueForm {
  const setting = settingAt(path);
  if (setting?.form === 'tables') {
    throw new Refusal('unknown_setting', `${dotted(setting.path)} is ${setting.allowed}.`, {
      next: `Edit them in ${CONFIG_FILE_NAME}.`,
    });
  }
  if (!isKnownKey(path)) {
    throw new Refusal('unknown_setting', `Cannot set ${describeUnknownKey(path)}`, SEE_KEYS);
  }
  if (setting !== null && setting.path.length < path.length) {
    const { forms = {}, form = 'text' } = setting.entries ?? {};
    const [, field = ''] = path.slice(setting.path.length);
    return new Map(Object.entries(forms)).get(field) ?? form;
  }
  if (setting !== null && setting.form !== 'table') return setting.form;
  const message = `${dotted(path)} is a table. Set one key in it, as ${dotted(path)}.KEY.`;
  throw new Refusal('unknown_setting', message, SEE_KEYS);
}

/** What does not convert stays text, which validation then refuses with what is allowed. */
function convert(value: string, form: ValueForm): TomlLiteral {
  const typed = value.trim();
  switch (form) {
    case 'number':
      return /^-?\d[\d_]*(?:\.\d+)?$/.test(typed) ? Number(typed.replaceAll('_', '')) : value;
    case 'boolean':
      if (/^(?:true|yes|on)$/i.test(typed)) return true;
      return /^(?:false|no|off)$/i.test(typed) ? false : value;
    case 'list':
      // A comma between braces belongs to a pattern.
      return typed.startsWith('[') ? tomlList(typed) : split(typed, /,(?![^{]*\})/);
    case 'words':
      if (typed.startsWith('[')) return tomlList(typed);
      return /["'\\]/.test(typed) ? value : split(typed, /\s+/);
    default:
      return value;
  }
}

function split(typed: string, separator: RegExp): string[] {
  return typed
    .split(separator)
    .map((part) => part.trim())
    .filter((part) => part !== '');
}

function tomlList(typed: string): TomlLiteral {
  const { document, fault } = parseToml(`list = ${typed}`);
  const { list } = document;
  const isText = (entry: unknown): entry is string => typeof entry === 'string';
  return fault === null && Array.isArray(list) && list.every(isText) ? list : typed;
}
