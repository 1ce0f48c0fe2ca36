import { readFileSync, writeFileSync } from 'node:fs';
import type { Schema, Surface } from './breaking-changes';

/** Keywords that say nothing of what is accepted or given. */
const PROSE = ['$schema', 'description', 'title'];

/** A schema that is longer than this and comes up again is written once. */
const SHARED_FROM = 300;

/** Writes an entry a line, sorted, so that a diff shows which of them changed. */
export function writeSnapshot(path: string, surface: Surface) {
  const entries = Object.entries(surface).sort(([a], [b]) => (a < b ? -1 : 1));
  const firstPlaces = new Map<string, string>();
  const compact = (schema: Schema, place: string): Schema => {
    const text = JSON.stringify(schema);
    const sameAs = firstPlaces.get(text);
    if (sameAs !== undefined) return { sameAs };
    if (text.length > SHARED_FROM) firstPlaces.set(text, place);
    return mapChildren(schema, place, compact);
  };
  const bare = (schema: Schema): Schema =>
    Object.fromEntries(
      Object.entries(mapChildren(schema, '', bare)).filter(([key]) => !PROSE.includes(key)),
    );
  const lines = entries.map(([name, { promises, takes, gives }]) => {
    const entry = {
      promises,
      takes: compact(bare(takes), `${name} takes`),
      gives: gives && compact(bare(gives), `${name} gives`),
    };
    return `${JSON.stringify(name)}: ${JSON.stringify(entry)}`;
  });
  writeFileSync(path, `{\n${lines.join(',\n')}\n}\n`);
}

export function readSnapshot(path: string): Surface {
  const surface: Surface = JSON.parse(readFileSync(path, 'utf8'));
  const byPlace = new Map<unknown, Schema>();
  const expand = (schema: Schema, place: string): Schema => {
    const whole = schema.sameAs ? byPlace.get(schema.sameAs) : mapChildren(schema, place, expand);
    if (!whole) throw new Error(`${path} refers to "${schema.sameAs}", which it does not have.`);
    byPlace.set(place, whole);
    return whole;
  };
  for (const [name, entry] of Object.entries(surface)) {
    entry.takes = expand(entry.takes, `${name} takes`);
    if (entry.gives) entry.gives = expand(entry.gives, `${name} gives`);
  }
  return surface;
}

function mapChildren(schema: Schema, place: string, map: (child: Schema, place: string) => Schema) {
  const { properties, items, additionalProperties } = schema;
  const mapped = { ...schema };
  if (properties) {
    mapped.properties = Object.fromEntries(
      Object.entries(properties).map(([key, field]) => [key, map(field, `${place}.${key}`)]),
    );
  }
  if (items) mapped.items = map(items, `${place}[]`);
  if (typeof additionalProperties === 'object') {
    mapped.additionalProperties = map(additionalProperties, `${place}.*`);
  }
  for (const keyword of ['anyOf', 'oneOf'] as const) {
    mapped[keyword] &&= mapped[keyword].map((option, index) => map(option, `${place}|${index}`));
  }
  return mapped;
}
