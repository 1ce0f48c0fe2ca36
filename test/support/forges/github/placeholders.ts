import { type Description, resolve, type Schema } from './description';

const BY_FORMAT: Record<string, string> = {
  uri: 'https://unused.invalid/',
  'date-time': '2020-01-01T00:00:00Z',
  email: 'unused@example.test',
};
const BY_TYPE: Record<string, unknown> = { integer: 0, number: 0, boolean: false, array: [] };

/** Adds the hundreds of required fields that nothing here reads. What is given stays as it is. */
export function withPlaceholders(description: Description, part: Schema, given: unknown): unknown {
  const schema = resolve(description, part);
  const fill = (one: Schema, value: unknown) => withPlaceholders(description, one, value);
  if (given === null || (given === undefined && schema.nullable)) return null;
  if (schema.oneOf) return fill(schema.oneOf[0], given);
  if (Array.isArray(given)) return given.map((item) => fill(schema.items ?? {}, item));
  if (schema.type !== 'object') {
    return given ?? schema.enum?.[0] ?? BY_TYPE[schema.type!] ?? BY_FORMAT[schema.format!] ?? '';
  }
  const fields = Object.entries(given ?? {}).filter(([, value]) => value !== undefined);
  const all = new Map([...(schema.required ?? []).map((k) => [k, undefined] as const), ...fields]);
  return Object.fromEntries([...all].map(([k, v]) => [k, fill(schema.properties?.[k] ?? {}, v)]));
}
