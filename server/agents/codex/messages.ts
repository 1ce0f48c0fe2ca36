import { z } from 'zod';
import { lenient, parseLine } from '../output-fields';

const text = lenient(z.string());
const tokens = lenient(z.int().nonnegative());

/** It comes back as an argument of a later command. */
export const THREAD_ID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

const counts = z.object({
  inputTokens: tokens,
  cachedInputTokens: tokens,
  cacheWriteInputTokens: tokens,
  outputTokens: tokens,
});

const turnError = z.object({
  message: z.string(),
  additionalDetails: text,
  /** A name, or an object whose one key is the name. */
  codexErrorInfo: lenient(
    z.union([z.string(), z.record(z.string(), z.object({ httpStatusCode: lenient(z.number()) }))]),
  ),
});

const item = z.object({
  type: z.string(),
  id: text,
  text,
  status: text,
  command: text,
  exitCode: lenient(z.number()),
  changes: lenient(z.array(z.object({ path: z.string() }))),
  server: text,
  tool: text,
  arguments: lenient(z.object({ message: text })),
  error: lenient(z.object({ message: text })),
});

function notice<Method extends string, Shape extends z.ZodRawShape>(
  method: Method,
  shape: Shape,
): z.ZodObject<{ method: z.ZodLiteral<Method>; params: z.ZodObject<Shape> }> {
  return z.object({ method: z.literal(method), params: z.object(shape) });
}

/** The agent's helpers have threads of their own. */
const threadId = z.string().max(100);

const notification = z.discriminatedUnion('method', [
  notice('turn/started', { threadId, turn: z.object({ id: z.string().max(100) }) }),
  notice('turn/completed', {
    threadId,
    turn: z.object({ status: z.string(), error: lenient(turnError) }),
  }),
  notice('item/started', { threadId, item }),
  notice('item/completed', { threadId, item }),
  notice('item/agentMessage/delta', { threadId, itemId: z.string(), delta: z.string() }),
  notice('thread/tokenUsage/updated', {
    threadId,
    turnId: text,
    tokenUsage: z.object({ total: counts, last: counts }),
  }),
  notice('hook/completed', {
    run: z.object({ entries: lenient(z.array(z.object({ text: z.string() }))) }),
  }),
  notice('mcpServer/startupStatus/updated', { name: z.string(), status: z.string(), error: text }),
  notice('error', { threadId, error: turnError, willRetry: z.boolean() }),
]);

const id = z.union([z.string(), z.number()]);

const message = z.union([
  z.object({ id, method: z.string() }).transform(({ id }) => ({ kind: 'request' as const, id })),
  z
    .object({ id, error: z.object({ message: z.string() }) })
    .transform(({ id, error }) => ({ kind: 'refusal' as const, id, reason: error.message })),
  z
    .object({
      id,
      result: z.object({
        thread: lenient(z.object({ id: z.string().regex(THREAD_ID) })),
        model: text,
      }),
    })
    .transform(({ id, result }) => ({ kind: 'result' as const, id, ...result })),
  notification.transform((notification) => ({ kind: 'notification' as const, notification })),
]);

export type Message = z.infer<typeof message>;
export type Notification = z.infer<typeof notification>;
export type Item = z.infer<typeof item>;
export type TurnError = z.infer<typeof turnError>;
export type Counts = z.infer<typeof counts>;

/** One line from `codex app-server`. Null for a message that lazy has no use for. */
export function parseMessage(line: string): Message | 'not_json' | null {
  return parseLine(message, line);
}
