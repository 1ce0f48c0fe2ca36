import type { Masker } from '../../../shared/masker';

/** Fields that name something, which the reader may have to give to another tool. */
const NAMES = new Set([
  'id',
  'code',
  'task',
  'parent',
  'after',
  'branch',
  'target',
  'tags',
  'next',
  'file',
  'files',
  'path',
  'conflicts',
  'kind',
  'type',
  'status',
  'state',
]);

/** Takes a task's variables out of what is read about it, since a person may have typed one. */
export function maskAnswer<Value>(value: Value, masker: Masker): Value {
  if (typeof value === 'string') return masker.excerpt(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => maskAnswer(item, masker)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value as Record<string, unknown>);
  return Object.fromEntries(
    fields.map(([key, item]) => [key, NAMES.has(key) ? item : maskAnswer(item, masker)]),
  ) as Value;
}
