import { createInterface } from 'node:readline';
import { messageOf } from '../../shared/refusal';
import { callMcp } from './mcp-call';

interface Message {
  id?: string | number;
  method?: string;
  params?: object;
}

const PARSE_ERROR = -32700;
const INTERNAL_ERROR = -32603;

/** lazy's MCP server on stdin and stdout, for an agent that cannot reach one over HTTP. */
export async function bridgeMcp(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    // Not awaited, since one slow tool must not hold up the others.
    if (line.trim() !== '') void relay(line);
  }
}

async function relay(line: string): Promise<void> {
  let message: Message;
  try {
    message = { ...(JSON.parse(line) as Message) };
  } catch (error) {
    reply({ id: null, error: { code: PARSE_ERROR, message: messageOf(error) } });
    return;
  }
  const { id, method, params = {} } = message;
  // The server keeps no session, so a notification has nothing to tell it.
  if (id === undefined || method === undefined) return;
  try {
    reply({ id, result: await callMcp(method, params) });
  } catch (error) {
    reply({ id, error: { code: INTERNAL_ERROR, message: messageOf(error) } });
  }
}

function reply(message: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
}
