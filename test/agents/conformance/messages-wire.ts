import type { IncomingHttpHeaders } from 'node:http';
import {
  callTool,
  cut,
  fail,
  type MessagesBody,
  say,
  sayInTwo,
  scriptedModel,
} from '../../support/scripted-model';

/** The part of an adapter that is the same for every agent that speaks Anthropic Messages. */
export const messagesWire = {
  keyVariable: 'ANTHROPIC_API_KEY',
  ...{ server: scriptedModel, say, sayInTwo, fail, cut },
  mcp: (server: string, tool: string, input: object) => callTool(`mcp__${server}__${tool}`, input),
  mcpTools: ({ tools = [] }: MessagesBody) =>
    tools.flatMap(({ name }) => /^mcp__(.+?)__(.+)/.exec(name)?.slice(1).join('/') ?? []),
  ownPart: ({ messages }: MessagesBody) => messages.filter(({ role }) => role === 'assistant'),
  keyIn: (headers: IncomingHttpHeaders) => headers['x-api-key'],
};
