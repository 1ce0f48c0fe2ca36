import { isDeepStrictEqual } from 'node:util';

/** The part of JSON Schema that lazy's declarations use. */
export interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  default?: unknown;
  [keyword: string]: unknown;
}

/** A method, a command, a tool or a table of settings. */
export interface Entry {
  /** Statements that have to stay true, such as who may call it. */
  promises?: string[];
  takes: Schema;
  gives?: Schema;
}

export type Surface = Record<string, Entry>;

type Flow = 'takes' | 'gives';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];

/** What a user of `released` would find broken in `current`, a line each. */
export function breakingChanges(released: Surface, current: Surface): string[] {
  return Object.entries(released).flatMap(([name, before]) => {
    const now = current[name];
    if (!now) return [`${name} is gone`];
    return [
      ...(before.promises ?? [])
        .filter((promise) => !now.promises?.includes(promise))
        .map((promise) => `${name} no longer ${promise}`),
      ...compare(before.takes, now.takes, 'takes', `${name}: input`),
      ...(before.gives ? compare(before.gives, now.gives ?? {}, 'gives', `${name}: result`) : []),
    ];
  });
}

function compare(before: Schema, now: Schema, flow: Flow, path: string): string[] {
  const [earlier, later] = [alternativesOf(before), alternativesOf(now)];
  const lost = earlier.flatMap((one) => {
    const closest = later
      .filter((other) => isSameKind(one, other, flow))
      .map((other) => compareAlternative(one, other, flow, path))
      .sort((a, b) => a.length - b.length)[0];
    return closest ?? [`${path} can no longer be ${describe(one)}`];
  });
  if (flow === 'takes') {
    const keepsDefault = !('default' in before) || isDeepStrictEqual(before.default, now.default);
    return keepsDefault
      ? lost
      : [...lost, `${path} no longer defaults to ${JSON.stringify(before.default)}`];
  }
  // Clients are told to ignore unknown values, but a new type, such as null, would trip them.
  const surprises = later
    .filter((other) => !earlier.some((one) => includesType(one, other)))
    .map((other) => `${path} can now be ${other.type ?? 'anything'}`);
  return [...lost, ...new Set(surprises)];
}

/** Each has at most one type and one value. */
function alternativesOf(schema: Schema): Schema[] {
  const { anyOf, oneOf, enum: values, ...rest } = schema;
  const options = anyOf ?? oneOf;
  if (options) return options.flatMap(alternativesOf);
  if (values) return values.map((value) => ({ ...rest, const: value }));
  return [schema.type].flat().map((type) => ({ ...rest, type }));
}

function includesType(wide: Schema, narrow: Schema) {
  return (
    wide.type === undefined ||
    wide.type === narrow.type ||
    (wide.type === 'number' && narrow.type === 'integer')
  );
}

function isSameKind(before: Schema, now: Schema, flow: Flow) {
  if ('const' in before && 'const' in now) return before.const === now.const;
  if (flow === 'gives') return includesType(before, now);
  return includesType(now, before) && !('const' in now);
}

function compareAlternative(before: Schema, now: Schema, flow: Flow, path: string): string[] {
  if (now.type === undefined) return [];
  const [values, laterValues] = [before.additionalProperties, now.additionalProperties];
  return [
    ...Object.entries(before.properties ?? {}).flatMap(([key, field]) => {
      const later = now.properties?.[key];
      return later ? compare(field, later, flow, `${path}.${key}`) : [`${path}.${key} is gone`];
    }),
    ...(before.items ? compare(before.items, now.items ?? {}, flow, `${path}[]`) : []),
    ...(typeof values === 'object'
      ? compare(values, typeof laterValues === 'object' ? laterValues : {}, flow, `${path}.*`)
      : []),
    ...(flow === 'takes' ? newDemands(before, now, path) : lostGuarantees(before, now, path)),
  ];
}

function newDemands(before: Schema, now: Schema, path: string) {
  const isTighter = (keyword: string, sign: number) =>
    keyword in now &&
    sign * Number(now[keyword]) > sign * Number(before[keyword] ?? -sign * Infinity);
  const tightened = [
    ...LOWER_BOUNDS.filter((keyword) => isTighter(keyword, 1)),
    ...UPPER_BOUNDS.filter((keyword) => isTighter(keyword, -1)),
    ...['pattern', 'format'].filter((key) => key in now && now[key] !== before[key]),
  ];
  const isClosed = now.additionalProperties === false && before.additionalProperties !== false;
  return [
    ...(now.required ?? [])
      .filter((key) => !before.required?.includes(key))
      .map((key) => `${path}.${key} is now required`),
    ...tightened.map((keyword) => `${path} now has the ${keyword} ${now[keyword]}`),
    ...(isClosed ? [`${path} now refuses unknown fields`] : []),
  ];
}

function lostGuarantees(before: Schema, now: Schema, path: string) {
  return (before.required ?? [])
    .filter((key) => now.properties?.[key] && !now.required?.includes(key))
    .map((key) => `${path}.${key} can now be missing`);
}

function describe(schema: Schema) {
  return 'const' in schema ? JSON.stringify(schema.const) : (schema.type ?? 'anything');
}
