import { z } from 'zod';
import { lenient } from '../output-fields';

const text = lenient(z.string());
const flag = lenient(z.boolean());
const tokens = lenient(z.int().nonnegative());
const capability = lenient(z.object({}));

export const rpcMessage = z.object({
  jsonrpc: z.literal('2.0'),
  id: lenient(z.union([z.string().max(200), z.number()])),
  method: text,
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: lenient(
    z.object({ code: lenient(z.number()), message: text, data: z.unknown().optional() }),
  ),
});

export const initialized = z.object({
  protocolVersion: z.number(),
  agentCapabilities: lenient(
    z.object({
      loadSession: flag,
      mcpCapabilities: lenient(z.object({ http: flag })),
      sessionCapabilities: lenient(z.object({ resume: capability })),
    }),
  ),
});

const choice = z.object({ value: text });

const configOption = z.object({
  id: z.string(),
  category: text,
  currentValue: text,
  options: lenient(z.array(choice.extend({ options: lenient(z.array(choice)) }))),
});

/** The answer to making, loading or resuming a session. */
export const opened = z
  .object({
    sessionId: lenient(z.string().min(1).max(500)),
    configOptions: lenient(z.array(configOption)),
    /** What agents offered before there were options. */
    models: lenient(z.object({ currentModelId: text })),
  })
  .catch({});

export const stopped = z.object({
  stopReason: z.string().max(100),
  usage: lenient(
    z.object({
      inputTokens: tokens,
      outputTokens: tokens,
      cachedReadTokens: tokens,
      cachedWriteTokens: tokens,
    }),
  ),
});

const toolCall = z.object({
  toolCallId: z.string().max(500),
  title: text,
  name: text,
  kind: text,
  status: text,
  rawInput: lenient(z.record(z.string(), z.unknown())),
  locations: lenient(z.array(z.object({ path: z.string() }))),
  /** A change to a file may be named only by its diff. */
  content: lenient(z.array(z.object({ path: text }))),
});

export const sessionUpdate = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion('sessionUpdate', [
    z.object({
      sessionUpdate: z.literal('agent_message_chunk'),
      content: z.object({ text: z.string() }),
      messageId: text,
    }),
    toolCall.extend({ sessionUpdate: z.enum(['tool_call', 'tool_call_update']) }),
  ]),
});

export const permissionRequest = z.object({
  toolCall,
  options: z.array(z.object({ optionId: z.string().max(500), kind: z.string() })),
});

export type RpcMessage = z.infer<typeof rpcMessage>;
export type Capabilities = z.infer<typeof initialized>['agentCapabilities'];
export type Opened = z.infer<typeof opened>;
export type ToolCall = z.infer<typeof toolCall>;
export type Update = z.infer<typeof sessionUpdate>['update'];
export type PermissionRequest = z.infer<typeof permissionRequest>;
