import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../shared/refusal';

interface Answer {
  result?: unknown;
  error?: { message?: string };
}

/** One request to the daemon's stateless MCP server. `fetch` would give up after five minutes. */
export async function callMcp(
  method: string,
  params: object,
  env: NodeJS.ProcessEnv = process.env,
): Promise<unknown> {
  const { LAZY_MCP_URL: url, LAZY_MCP_TOKEN: token } = env;
  if (!url || !token) {
    throw new Error('LAZY_MCP_URL and LAZY_MCP_TOKEN are not set. Tools work only during a turn.');
  }
  const headers = {
    accept: 'application/json, text/event-stream',
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers, agent: false }, resolve)
      .on('error', (error) => reject(new Error(`Cannot reach lazy: ${messageOf(error)}`)))
      .end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
  });
  const body = await text(response);
  const answer = parseAnswer(body);
  if (answer?.result !== undefined) return answer.result;
  throw new Error(
    answer?.error?.message ?? `lazy answered ${response.statusCode ?? 0}: ${body.trim()}`,
  );
}

function parseAnswer(body: string): Answer | null {
  try {
    return JSON.parse(body) as Answer | null;
  } catch {
    // A refusal made before MCP is reached is plain text, which the caller shows as it is.
    return null;
  }
}
