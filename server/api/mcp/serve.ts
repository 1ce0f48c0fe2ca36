import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import type { Log } from '../../home/log';
import type { Store } from '../../store/store';
import type { LiveTurn } from '../../turns/live-turns';
import { registerTools } from './tools';

/** Answers one MCP message. The server keeps no session, so nothing outlives the turn's token. */
export async function serveMcp(
  services: { store: Store; log: Log; version: string },
  turn: LiveTurn,
  request: Request,
): Promise<Response> {
  const server = new McpServer({ name: 'lazy', version: services.version });
  registerTools(server, services, turn);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request);
  } finally {
    await server.close();
  }
}
