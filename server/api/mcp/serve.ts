import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Services } from '../services';
import { auditTools } from './audit-tools';
import { commentTools } from './comment-tools';
import { diffTools } from './diff-tools';
import { listTools } from './list-tools';
import { messageTools } from './message-tools';
import instructions from './prompts/instructions.md?raw';
import { showTools } from './show-tools';
import { statusTools } from './status-tools';
import { tagTools } from './tag-tools';
import { raisedReadingTools, raisedTools } from './raised-tools';
import { clusterTools } from './cluster-tools';
import { reportTools } from './report-tools';
import { artifactTools } from './artifact-tools';
import { conversationTools } from './conversation-tools';
import { denialTools } from './denial-tools';
import { journalTools } from './journal-tools';
import { memoryTools } from './memory-tools';
import { justifyTools } from './justify-tools';
import { maskCall } from './mask-call';
import { reviewTools } from './review-tools';
import { searchTools } from './search-tools';
import { statsTools } from './stats-tools';
import { builderTaskTools } from './builder-task-tools';
import { submitTool } from './submit-tool';
import { createTools } from './create-tools';
import { endingTools } from './ending-tools';
import { inquiryTools } from './inquiry-tools';
import { turnTools } from './turn-tools';
import { taskTools } from './task-tools';
import { forTurns, type ToolCaller, toolKit } from './tool-kit';
import { usageLimitTools } from './usage-limit-tools';
import { whyTools } from './why-tools';
import { waitTool } from './wait-tool';

const TOOLS = [
  statusTools,
  listTools,
  showTools,
  diffTools,
  raisedReadingTools,
  messageTools,
  commentTools,
  tagTools,
  forTurns(taskTools),
  forTurns(raisedTools),
  forTurns(reportTools),
  artifactTools,
  usageLimitTools,
  forTurns(justifyTools),
  forTurns(reviewTools),
  createTools,
  turnTools,
  inquiryTools,
  endingTools,
  builderTaskTools,
  submitTool,
  journalTools,
  memoryTools,
  waitTool,
  clusterTools,
  conversationTools,
  whyTools,
  searchTools,
  statsTools,
];

/** Each call has a server of its own, which would otherwise set up a validator too. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** A server with the tools that this caller is offered. */
export function serverFor(services: Services, caller: ToolCaller): McpServer {
  const onlyRecalls = caller.kind === 'builder' && caller.onlyRecalls === true;
  const server = new McpServer(
    { name: 'lazy', version: services.site.version },
    { jsonSchemaValidator, ...(caller.kind === 'builder' && !onlyRecalls && { instructions }) },
  );
  const kit = toolKit(server, services, caller);
  auditTools(kit);
  for (const register of onlyRecalls ? [memoryTools] : TOOLS) register(kit);
  return server;
}

/** Answers one MCP message. The server keeps no session, so nothing outlives the turn's token. */
export async function serveMcp(
  services: Services,
  caller: ToolCaller,
  request: Request,
): Promise<Response> {
  const server = serverFor(services, caller);
  // Only a model that is behind lazy's proxy has a use for it.
  denialTools(toolKit(server, services, caller));
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const deliver = transport.onmessage;
  const masker = caller.kind === 'agent' ? caller.turn.workplace.environment.masker() : null;
  transport.onmessage = (message, extra) =>
    deliver?.(masker ? maskCall(message, masker) : message, extra);
  try {
    return await transport.handleRequest(request);
  } finally {
    await server.close();
  }
}
