import { z } from 'zod';
import { lenient, parseLine, SESSION_ID } from '../output-fields';
import { assistantMessage, content, piUsage } from './messages';

/** These repeat whole messages, or a tool's output so far, and are not worth parsing. */
const REPETITION = /^\{"type":"(?:agent_end|turn_end|message_start|tool_execution_update)"/;

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), id: z.string().regex(SESSION_ID) }),
  z.object({
    type: z.literal('message_update'),
    assistantMessageEvent: z.object({
      type: z.enum(['text_start', 'text_delta']),
      delta: lenient(z.string()),
    }),
  }),
  z.object({ type: z.literal('message_end'), message: assistantMessage }),
  z.object({
    type: z.literal('tool_execution_start'),
    toolName: z.string(),
    args: lenient(z.record(z.string(), z.unknown())),
  }),
  z.object({
    type: z.literal('tool_execution_end'),
    isError: z.literal(true),
    result: lenient(z.object({ content })),
  }),
  z.object({
    type: z.literal('compaction_end'),
    result: z.object({ usage: lenient(piUsage) }),
  }),
]);
export type PiEvent = z.infer<typeof event>;

/** Null for an event that says nothing that lazy needs. */
export function parseEvent(line: string): PiEvent | 'not_json' | null {
  if (REPETITION.test(line)) return null;
  return parseLine(event, line);
}
