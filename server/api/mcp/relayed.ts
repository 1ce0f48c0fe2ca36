import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ErrorCode, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { Services } from '../services';
import { serverFor } from './serve';
import type { ToolCaller } from './tool-kit';

type Answer = Result<'lazy/mcp/request'>;

const CANCELLED: Answer = {
  error: { code: ErrorCode.ConnectionClosed, message: 'The request was cancelled.' },
};

/** Answers one request that `lazy mcp` has passed on. `signal` cancels it. */
export async function answerRelayed(
  services: Services,
  caller: ToolCaller,
  { method, params }: Params<'lazy/mcp/request'>,
  signal: AbortSignal,
): Promise<Answer> {
  const request = { jsonrpc: '2.0', id: 0, method, ...(params && { params }) };
  // The SDK would drop it without an answer.
  if (!isJSONRPCRequest(request)) {
    return { error: { code: ErrorCode.InvalidParams, message: '_meta is not as MCP defines it.' } };
  }
  const server = serverFor(services, caller);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  try {
    if (signal.aborted) return CANCELLED;
    return await new Promise<Answer>((resolve, reject) => {
      signal.addEventListener('abort', () => resolve(CANCELLED), { once: true });
      near.onmessage = (message) => {
        if ('result' in message) resolve({ result: message.result });
        else if ('error' in message) resolve({ error: message.error });
      };
      near.send(request).catch(reject);
    });
  } finally {
    // This aborts a tool that is still at work.
    await server.close();
  }
}
