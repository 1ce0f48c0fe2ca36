/** A place in a TOML document. A number is an index in a list. */
export type KeyPath = readonly (string | number)[];

export type TomlTable = Record<string, unknown>;

const KEY_PART =
  /[\w-]+|("(?:[^"\\\p{Cc}]|[\x7f-\x9f]|\\["\\bfnrt]|\\u[\da-fA-F]{4})*")|'([^']*)'/gu;
const DOTTED_KEY = new RegExp(`^(?:${KEY_PART.source})(?:\\.(?:${KEY_PART.source}))*$`, 'u');

/** As TOML writes a key. Indexes are left out. */
export function dotted(path: KeyPath): string {
  return path
    .filter((part) => typeof part === 'string')
    .map((part) => (/^[\w-]+$/.test(part) ? part : JSON.stringify(part)))
    .join('.');
}

export function parseDotted(key: string): string[] | null {
  if (!DOTTED_KEY.test(key)) return null;
  return [...key.matchAll(KEY_PART)].map(([bare, double, single]) =>
    double === undefined ? (single ?? bare) : (JSON.parse(double) as string),
  );
}

export function startsWith(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((part, index) => part === path[index]);
}

export function isTable(value: unknown): value is TomlTable {
  if (typeof value !== 'object' || value === null) return false;
  return !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  let value = root;
  for (const part of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, part))
      return undefined;
    value = (value as TomlTable)[part];
  }
  return value;
}
