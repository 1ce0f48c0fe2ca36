import type { Masker } from '../../../shared/masker';

/** Fields that name something, which the reader may have to give to another tool. */
const NAMES = new Set([
  ...['id', 'code', 'task', 'parent', 'after', 'branch', 'target', 'tags', 'next'],
  ...['file', 'files', 'path', 'kind', 'type', 'status', 'state'],
]);

/** A text may end in this much of a value's start by chance. */
const MOST_BY_CHANCE = 3;

/** Takes a task's variables out of what is read about it, since a person may have typed one. */
export function maskAnswer<Value>(value: Value, masker: Masker): Value {
  if (typeof value === 'string') return maskText(value, masker) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => maskAnswer(item, masker)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value as Record<string, unknown>);
  return Object.fromEntries(
    fields.map(([key, item]) => [key, NAMES.has(key) ? item : maskAnswer(item, masker)]),
  ) as Value;
}

/** A text that has been cut may end in the middle of a value. */
function maskText(text: string, masker: Masker): string {
  if (!text.endsWith('…')) return masker.text(text);
  const { masked, held } = masker.part(text.slice(0, -1));
  return `${masked}${held.length > MOST_BY_CHANCE ? '' : held}…`;
}
