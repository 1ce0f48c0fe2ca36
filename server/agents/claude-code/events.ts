import { z } from 'zod';
import { lenient, parseLine, SESSION_ID } from '../output-fields';

const text = lenient(z.string());
const tokens = lenient(z.int().nonnegative());

export const messageUsage = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
});

const block = z.object({
  type: z.string(),
  text,
  name: text,
  input: lenient(z.record(z.string(), z.unknown())),
  is_error: lenient(z.boolean()),
  content: z.unknown().optional(),
});

const result = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  result: text,
  errors: lenient(z.array(z.string())),
  api_error_status: lenient(z.number()),
  usage: lenient(messageUsage),
  /** Unlike `usage`, it counts the agent's helpers too. */
  model_usage_since_last_result: lenient(
    z.record(
      z.string(),
      z.object({
        inputTokens: tokens,
        outputTokens: tokens,
        cacheReadInputTokens: tokens,
        cacheCreationInputTokens: tokens,
      }),
    ),
  ),
});

const event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    session_id: lenient(z.string().regex(SESSION_ID)),
    mcp_servers: lenient(z.array(z.object({ name: z.string(), status: z.string() }))),
    error_status: lenient(z.number()),
  }),
  z.object({
    type: z.literal('assistant'),
    /** Set on a helper's messages. */
    parent_tool_use_id: text,
    /** Set when the message is the CLI's own report of a failed request. */
    error: text,
    message: z.object({ model: text, content: z.array(block) }),
  }),
  z.object({
    type: z.literal('stream_event'),
    parent_tool_use_id: text,
    event: z.object({ type: z.string(), delta: lenient(z.object({ text })) }),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content: z.array(block) }) }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: text, resetsAt: lenient(z.number().max(1e10)) }),
  }),
  result,
]);

export type ClaudeEvent = z.infer<typeof event>;
export type ContentBlock = z.infer<typeof block>;
export type ResultEvent = z.infer<typeof result>;

/** One line of `--output-format stream-json`. Null for an event that lazy has no use for. */
export function parseEvent(line: string): ClaudeEvent | 'not_json' | null {
  return parseLine(event, line);
}
