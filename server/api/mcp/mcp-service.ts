import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { formatMib, LIMITS } from '../../../shared/limits';
import { isBuilder, isSummary } from '../../../shared/owner';
import type { OpenBuilders } from '../../hands-on/builder/open-builders';
import type { TurnGrant, TurnGrants } from '../../proxy/grants';
import type { LinkService } from '../../runner/environment';
import type { Services } from '../services';
import type { LiveTurns } from '../../turns/live-turns';
import type { ToolCaller } from './tool-kit';

const FORWARDED_HEADERS = ['accept', 'content-type', 'mcp-protocol-version'];

interface Collaborators {
  /** Asked for late, since the environments that serve this are among them. */
  services: () => Services;
  grants: TurnGrants;
  liveTurns: LiveTurns;
  openBuilders: OpenBuilders;
}

interface Visitor {
  caller: ToolCaller;
  beforeAnswer?: () => Promise<void>;
}

/** The agents' MCP endpoint. The link and the turn's token together say who is calling. */
export function mcpService(collaborators: Collaborators): LinkService {
  const { grants } = collaborators;
  return async ({ environment, request, response }) => {
    const token = /^Bearer (.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const grant = token === undefined ? null : grants.find(environment, token);
    const visitor = grant && visitorOf(collaborators, grant);
    if (visitor === null) {
      refuse(response, 403, 'This token belongs to no running turn.');
      return;
    }
    if (request.method !== 'POST') {
      refuse(response, 405, 'Only POST is served here.');
      return;
    }

    const body = await readBody(request);
    if (body === null) {
      refuse(response, 413, `The call is over the limit of ${formatMib(LIMITS.protocolMessage)}.`);
      return;
    }
    const { caller } = visitor;
    if (caller.kind === 'agent') caller.turn.touch();
    const headers = FORWARDED_HEADERS.flatMap((name) => {
      const value = request.headers[name];
      return typeof value === 'string' ? [[name, value] as [string, string]] : [];
    });
    // The SDK is large, and a daemon that only answers reads never needs it.
    const { serveMcp } = await import('./serve');
    const message = new Request('http://lazy/mcp', { method: 'POST', headers, body });
    const answer = await serveMcp(collaborators.services(), caller, message);
    await visitor.beforeAnswer?.();
    response.writeHead(answer.status, { 'content-type': 'application/json' });
    response.end(await answer.text());
  };
}

function visitorOf(
  { liveTurns, openBuilders }: Collaborators,
  { task: owner, payer }: TurnGrant,
): Visitor | null {
  if (isSummary(owner)) {
    // Its one tool answers at once, so there is nothing to abort.
    const { signal } = new AbortController();
    return { caller: { kind: 'builder', session: owner, signal, payer, onlyRecalls: true } };
  }
  if (!isBuilder(owner)) {
    const turn = liveTurns.get(owner);
    return turn === undefined ? null : { caller: { kind: 'agent', turn, payer } };
  }
  const builder = openBuilders.get(owner);
  if (builder === undefined || builder === 'waiting') return null;
  const caller = { kind: 'builder', session: owner, signal: builder.signal, payer } as const;
  // So that git shows the builder whatever the answer tells it of.
  return { caller, beforeAnswer: builder.catchUp };
}

async function readBody(request: Http2ServerRequest): Promise<string | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    // The rest is read and dropped, so that the caller gets to hear the refusal.
    if (size <= LIMITS.protocolMessage) chunks.push(chunk);
  }
  return size <= LIMITS.protocolMessage ? Buffer.concat(chunks).toString() : null;
}

function refuse(response: Http2ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}
