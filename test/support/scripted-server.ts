import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** What each answered step reports, in lazy's terms. */
export const STEP_USAGE = {
  inputTokens: 100,
  outputTokens: 20,
  cacheReadTokens: 30,
  cacheWriteTokens: 4,
};

export interface ScriptedRequest<Body> {
  path: string;
  headers: IncomingHttpHeaders;
  body: Body;
}

export type ScriptedStep<Body> = (response: ServerResponse, request: ScriptedRequest<Body>) => void;

/** What differs between the model APIs. */
export interface Wire<Body> {
  /** The answer to a request that is no part of the agent's work, or null for one that is. */
  onTheSide(route: string, body: Body): ScriptedStep<Body> | null;
  /** Answers once the script has run out. */
  exhausted: ScriptedStep<Body>;
}

/** Never answers. */
export function hang(): ScriptedStep<unknown> {
  return () => undefined;
}

/** For a failure that has to outlast the agent's own retries. It stays until the next `push`. */
export function always<Body>(step: ScriptedStep<Body>): ScriptedStep<Body> {
  return Object.assign<ScriptedStep<Body>, object>((...call) => step(...call), { repeats: true });
}

/** A model server on loopback, for the current test, that answers with one step after another. */
export async function scriptedServer<Body>(script: ScriptedStep<Body>[], wire: Wire<Body>) {
  let steps = [...script];
  const requests: ScriptedRequest<Body>[] = [];
  const sideRequests: ScriptedRequest<Body>[] = [];

  function respond(request: ScriptedRequest<Body>, response: ServerResponse) {
    const side = wire.onTheSide(request.path.split('?')[0] ?? '', request.body);
    (side === null ? requests : sideRequests).push(request);
    if (side !== null) return side(response, request);
    const step = steps[0] ?? wire.exhausted;
    if (!('repeats' in step)) steps.shift();
    return step(response, request);
  }

  const server = createServer((incoming, response) => {
    text(incoming)
      .then((raw) => {
        const body = JSON.parse(raw || '{}') as Body;
        respond({ path: incoming.url ?? '', headers: incoming.headers, body }, response);
      })
      // The client hung up, or sent something that is not JSON.
      .catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    sideRequests,
    push(...more: ScriptedStep<Body>[]) {
      steps = [...steps.filter((step) => !('repeats' in step)), ...more];
    },
  };
}

export function sendJson(response: ServerResponse, status: number, body: object, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}

export function serverSentEvent(event: { type: string }) {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}
