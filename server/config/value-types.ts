import { z } from 'zod';
import { isCredentialName } from '../../shared/credential-variables';
import { parseAllowlistEntry } from '../proxy/egress/allowlist';

/** How a value is typed on a command line. A table is set one entry at a time, and tables not at all. */
export type ValueForm = 'text' | 'number' | 'boolean' | 'list' | 'words' | 'table' | 'tables';

export interface ValueType<Schema extends z.ZodType> {
  schema: Schema;
  form: ValueForm;
  /** Completes the sentence "It must be …". */
  allowed: string;
  /** For a table whose entries are not variables: the rule for their names, and their values. */
  entries?: {
    name: string;
    form: ValueForm;
    /** For entries that are tables themselves: those of their keys that have another form. */
    forms?: Record<string, ValueForm>;
    allowed: string;
  };
}

/** Node's timers fire at once when given more than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LONGEST_SECONDS = Math.floor(LONGEST_TIMER_MS / 1000);
/** The engine refuses a lower limit. */
const LEAST_MEMORY = 6 * 1024 ** 2;

const anyText = z.string().refine((value) => !value.includes('\0'));
const trimmed = anyText.trim().min(1);

export function valueType<Schema extends z.ZodType>(
  form: ValueForm,
  allowed: string,
  schema: Schema,
): ValueType<Schema> {
  return { schema, form, allowed };
}

export function choice<const Name extends string>(
  names: readonly Name[],
): ValueType<z.ZodType<Name>> {
  const listed = names.map((name) => `"${name}"`).join(', ');
  return valueType(
    'text',
    `one of ${listed}`,
    trimmed.normalize('NFKC').toLowerCase().pipe(z.enum(names)),
  );
}

export const text = valueType('text', 'text in quotes', trimmed);
export const shellCommand = valueType('text', 'a shell command in quotes', trimmed);
export const flag = valueType('boolean', 'true or false, without quotes', z.boolean());
export const count = valueType('number', 'a whole number above 0', z.int().positive());
export const countOrNone = valueType('number', 'a whole number, 0 or more', z.int().min(0));
export const percent = valueType('number', 'a number from 1 to 100', z.number().min(1).max(100));
export const amount = valueType('number', 'a number, 0.01 or more', z.number().min(0.01));

export const seconds = valueType(
  'number',
  `a number of seconds, above 0 and up to ${LONGEST_SECONDS}`,
  z.number().positive().max(LONGEST_SECONDS),
);

export const secondsOrOff = valueType(
  'number',
  `a number of seconds up to ${LONGEST_SECONDS}, or 0 for off`,
  z.number().min(0).max(LONGEST_SECONDS),
);

export const millisecondsOrOff = valueType(
  'number',
  `a whole number of milliseconds up to ${LONGEST_TIMER_MS}, or 0 for off`,
  z.int().min(0).max(LONGEST_TIMER_MS),
);

export const memorySize = valueType(
  'text',
  'a size of 6m or more, such as "512m" or "4g"',
  z.union([z.number(), z.string().transform(bytesOf)]).pipe(z.int().min(LEAST_MEMORY)),
);

export const word = valueType(
  'text',
  'a name in quotes, without spaces or a leading hyphen',
  trimmed.regex(/^[^\s-]\S*$/),
);

export const names = valueType(
  'list',
  'a list of names in quotes, without spaces, commas or a leading hyphen',
  // "main,dev" would otherwise protect neither.
  z.array(word.schema.regex(/^[^,]*$/)),
);

export const commitTemplate = valueType(
  'text',
  'text in quotes whose placeholders are among {goal}, {summary}, {reason} and {code}',
  // A shell's quotes and TOML's single quotes both leave \n as two characters.
  anyText
    .overwrite((template) => template.replaceAll('\\n', '\n'))
    .pipe(trimmed)
    .refine((template) => !/\{(?!(?:goal|summary|reason|code)\})\w+\}/.test(template)),
);

export const refName = valueType(
  'text',
  'a name that git accepts in a branch: no spaces, "..", leading hyphen or any of ~ ^ : ? * [ \\',
  trimmed.overwrite((name) => name.replace(/\/$/, '')).refine(isRefName),
);

export const credentialName = valueType(
  'text',
  '"anthropic", "openai", "cursor", "none" or a name stored with `lazy auth set`, and never the key itself',
  trimmed.toLowerCase().refine(isCredentialName),
);

export const endpointUrl = valueType(
  'text',
  'an http:// or https:// address without a user, password, query or fragment',
  trimmed.refine(isEndpoint),
);

export const port = valueType(
  'number',
  'a port from 1 to 65535, or 0 for any free one',
  z.int().min(0).max(65_535),
);

export const webOrigin = valueType(
  'text',
  'an http:// or https:// address without a path, such as "https://lazy.example.com"',
  trimmed
    .regex(/^https?:\/\/[\w.-]+(?::\d+)?\/?$/i)
    .refine((address) => URL.canParse(address))
    .transform((address) => new URL(address).origin),
);

export const projectPath = valueType(
  'text',
  'a path from the project\'s root, without ".."',
  trimmed.refine((path) => !/^[/~]/.test(path) && !path.split('/').includes('..')),
);

export const projectPaths = valueType(
  'list',
  'a list of paths or patterns from the project\'s root, without "..", such as ["a.txt", "local/*"]',
  z.array(projectPath.schema),
);

export const patternRules = valueType(
  'list',
  "a list of tables, each with a title of its own, a pattern from the project's root and instructions, all in quotes",
  z
    .array(z.object({ title: trimmed, pattern: projectPath.schema, instructions: trimmed }))
    .refine((rules) => new Set(rules.map(({ title }) => title)).size === rules.length),
);

export const commandWords = valueType(
  'words',
  'a list of the program and its arguments, such as ["sh", "agent.sh"]',
  z.array(anyText).refine((words) => Boolean(words[0]?.trim())),
);

export const flagWords = valueType(
  'words',
  'a list of flags and their values, each in quotes, such as ["--shm-size", "1g"]',
  z.array(anyText),
);

export const hostPattern = trimmed
  .toLowerCase()
  .refine((entry) => parseAllowlistEntry(entry) !== null);

export const hostPatterns = valueType(
  'list',
  'a list whose entries are each a host, "*.domain", "host:port", an IP address or "*", with no scheme or path',
  z.array(hostPattern),
);

export const toolNames = valueType(
  'list',
  'a list of exact tool names in quotes, without wildcards, such as ["mcp__claude_ai_Gmail__search_threads"]',
  z.array(trimmed.regex(/^[^\s*?,]+$/)),
);

export const deniedGlob = trimmed
  .max(4096)
  .refine((glob) => !glob.startsWith('!') && !glob.split('/').includes('..'));

export const deniedGlobs = valueType(
  'list',
  'a list of path patterns in quotes, without ".." or a leading "!", such as ["/etc/**", "**/*.key"]',
  z.array(deniedGlob),
);

export const variables = valueType(
  'table',
  'a table of text values, whose names are letters, digits and underscores',
  z.record(
    z.string().regex(/^[A-Za-z_]\w*$/),
    z.union([anyText, z.number(), z.boolean()]).transform(String),
  ),
);

export function bytesOf(size: string): number {
  const match = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])i?)?b?$/.exec(size.trim().toLowerCase());
  if (match === null) return NaN;
  return Math.round(Number(match[1]) * 1024 ** ' kmgt'.indexOf(match[2] ?? ' '));
}

/** The rules of `git check-ref-format`, and no leading hyphen, which git would take as a flag. */
function isRefName(name: string): boolean {
  if (/[\p{Cc}\s~^:?*[\\]|\.\.|@\{|^-|^@$|\.$/u.test(name)) return false;
  return name.split('/').every((part) => /^[^.]/.test(part) && !part.endsWith('.lock'));
}

function isEndpoint(address: string): boolean {
  if (!/^https?:\/\/[^\s?#]+$/i.test(address) || !URL.canParse(address)) return false;
  const { username, password } = new URL(address);
  return username === '' && password === '';
}
