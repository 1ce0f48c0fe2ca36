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
  mcpTools: (body: MessagesBody) =>
    offeredTools(body).flatMap((name) => /^mcp__(.+?)__(.+)/.exec(name)?.slice(1).join('/') ?? []),
  ownPart: ({ messages }: MessagesBody) => messages.filter(({ role }) => role === 'assistant'),
  keyIn: (headers: IncomingHttpHeaders) => headers['x-api-key'],
};

/** To keep its cache, an agent may leave `tools` as they were and change them in later messages. */
function offeredTools({ tools = [], messages }: MessagesBody) {
  const offered = new Set(tools.map(({ name }) => name));
  for (const block of messages.flatMap(({ content }) => (Array.isArray(content) ? content : []))) {
    if (block.type === 'tool_removal') offered.delete(block.tool.name);
    if (block.type === 'tool_addition') offered.add((block.tool.definition ?? block.tool).name);
  }
  return [...offered];
}
