import { z } from 'zod';
import { method } from './method';

const anyObject = z.record(z.string(), z.unknown());

export const mcpMethods = {
  'lazy/mcp/request': method({
    summary:
      "Answers one MCP request with the builder's tools. Each connection is a builder of its own.",
    effect: 'write',
    callers: ['builder'],
    role: 'viewer',
    params: z.object({ method: z.string().min(1).max(200), params: anyObject.optional() }),
    /** One of the two, as in JSON-RPC. */
    result: z.object({
      result: anyObject.optional(),
      error: z.object({ code: z.number(), message: z.string() }).optional(),
    }),
  }),
};
