import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import type { Services } from '../services';
import type { LiveTurn } from '../../turns/live-turns';
import { raisedTools } from './raised-tools';
import { reportTools } from './report-tools';
import { artifactTools } from './artifact-tools';
import { denialTools } from './denial-tools';
import { justifyTools } from './justify-tools';
import { maskCall } from './mask-call';
import { reviewTools } from './review-tools';
import { statsTools } from './stats-tools';
import { subtaskTools } from './subtask-tools';
import { taskTools } from './task-tools';
import { toolKit } from './tool-kit';
import { usageLimitTools } from './usage-limit-tools';

const TOOLS = [
  taskTools,
  raisedTools,
  reportTools,
  artifactTools,
  usageLimitTools,
  justifyTools,
  reviewTools,
  subtaskTools,
  denialTools,
  statsTools,
];

/** Answers one MCP message. The server keeps no session, so nothing outlives the turn's token. */
export async function serveMcp(
  services: Services,
  turn: LiveTurn,
  request: Request,
): Promise<Response> {
  const server = new McpServer({ name: 'lazy', version: services.site.version });
  const kit = toolKit(server, services, turn);
  for (const register of TOOLS) register(kit);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) =>
    deliver?.(maskCall(message, turn.workplace.environment.masker()), extra);
  try {
    return await transport.handleRequest(request);
  } finally {
    await server.close();
  }
}
