import { z } from 'zod';
import type { ActorKind } from '../call';
import { formatMib, LIMITS } from '../limits';
import type { Clearance } from '../team';

export interface Method<
  Params extends z.ZodType = z.ZodType,
  Result extends z.ZodType = z.ZodType,
> {
  summary: string;
  effect: 'read' | 'write';
  callers: readonly ActorKind[];
  /** The least role that a member needs, where the default of `clearanceOf` is wrong. */
  role?: Clearance;
  /** Its answer is never stored, so a repeat with the same `requestId` runs again. */
  hasSecretAnswer?: true;
  params: Params;
  result: Result;
}

/** Keeps the schemas' exact types, from which both ends of the protocol get theirs. */
export function method<Params extends z.ZodType, Result extends z.ZodType>(
  declaration: Method<Params, Result>,
): Method<Params, Result> {
  return declaration;
}

export function clearanceOf({ role, effect }: Method): Clearance {
  return role ?? (effect === 'read' ? 'viewer' : 'member');
}

export const PERSON: readonly ActorKind[] = ['human', 'member'];
export const PERSON_OR_BUILDER: readonly ActorKind[] = ['human', 'member', 'builder'];

/** Accepted beside the params of any method. */
export const envelope = z.object({
  requestId: z.string().min(1).max(200).optional(),
  progressToken: z.union([z.string().max(200), z.number()]).optional(),
});

export const nothing: z.ZodType<object, object> = z.object({});

export const taskName = z.string().min(1).max(255);

export const shortText = z.string().trim().min(1, 'must not be blank').max(255);

export const longText = z
  .string()
  .refine((text) => new TextEncoder().encode(text).length <= LIMITS.text, {
    error: `is over the limit of ${formatMib(LIMITS.text)}`,
  });

export const words = longText.refine((text) => text.trim() !== '', 'must not be blank');

export const filePath = z.string().min(1).max(4096);

export const commitName = z
  .string()
  .regex(/^[0-9a-f]{4,64}$/i, "must be a commit's id, or its start");

export const objectId = z
  .string()
  .regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/, 'must be a full object id');

/** ISO 8601. */
export const time = z.string();

export const cursor = z.string().regex(/^\d{1,15}$/, 'must be the "next" of an earlier page');

/** For a list whose order takes two numbers to resume. */
export const pairCursor = z
  .string()
  .regex(/^\d{1,15}-\d{1,15}$/, 'must be the "next" of an earlier page');

export function page<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const openedStream = z.object({ stream: z.string() });

export const remedyAction = z.object({
  title: z.string(),
  method: z.string(),
  params: z.record(z.string(), z.unknown()),
});

export const remedy = z.object({
  next: z.string(),
  command: z.string().optional(),
  action: remedyAction.optional(),
  alternatives: z.array(remedyAction).optional(),
  files: z.array(z.string()).optional(),
  place: z.object({ text: z.string(), start: z.number(), end: z.number() }).optional(),
});

export const problem = z.object({ code: z.string(), message: z.string(), remedy });
