import type { z } from 'zod';
import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';

/** Refuses in words that also suit a person, since the CLI passes its flags straight on. */
export function parseParams<Schema extends z.ZodType>(
  schema: Schema,
  raw: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(raw, { error: describe });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${subjectOf(path)} ${message}`);
  throw new Refusal('invalid_params', `The ${faults.join('; the ')}.`, {
    next: 'Correct that, and try again.',
  });
}

/** Each fault is worded for a singular, which "names" or "tags.0" is only as a parameter's name. */
function subjectOf(path: PropertyKey[]): string {
  const name = path.join('.') || 'request';
  return path.length > 1 || name.endsWith('s') ? `parameter "${name}"` : name;
}

function describe(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is missing' : `must be of type ${issue.expected}`;
    case 'invalid_value':
      return `must be one of ${issue.values.map(String).join(', ')}`;
    case 'too_small':
      if (issue.origin === 'array') return `must have at least ${items(issue.minimum)}`;
      return issue.origin === 'string' ? 'must not be blank' : `must be at least ${issue.minimum}`;
    case 'too_big':
      if (issue.origin === 'array') return `is over the limit of ${items(issue.maximum)}`;
      return `is over the limit of ${issue.maximum}${issue.origin === 'string' ? ' characters' : ''}`;
    default:
      return 'is not valid';
  }
}

function items(count: number | bigint): string {
  return counted(Number(count), 'item');
}
