import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import * as http2 from 'node:http2';
import type { AddressInfo, Server } from 'node:net';
import { onTestFinished } from 'vitest';
import { defaultConfig } from '../../server/config/schema';
import { logTo } from '../../server/home/log';
import { TurnGrants, type Upstream } from '../../server/proxy/grants';
import { createModelProxy } from '../../server/proxy/model-proxy';
import { type DenialEvent, type ModelRequestEvent, Traffic } from '../../server/proxy/traffic';
import type { TaskId } from '../../shared/ids';

export const SECRET = 'sk-ant-api03-made-up/real+key';

export type Handler = (request: IncomingMessage, response: ServerResponse) => void;

export async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** One turn's grant and the proxy, between an HTTP/2 client and an endpoint that `handler` plays. */
export async function proxiedTurn(
  handler: Handler,
  {
    basePath = '',
    env = {},
    ...upstream
  }: Partial<Upstream> & { basePath?: string; env?: NodeJS.ProcessEnv } = {},
) {
  const seen: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    seen.push(request);
    handler(request, response);
  });
  const endpoint = (await listen(server)) + basePath;
  onTestFinished(() => server.closeAllConnections());

  const grants = new TurnGrants();
  const state = { activity: 0, log: '', environment: 'own' };
  const grant = grants.issue({
    payer: null,
    environment: 'own',
    task: 'task' as TaskId,
    turn: 1,
    upstream: {
      profile: 'profile',
      endpoint,
      credentialName: 'anthropic',
      fallbacks: [],
      credential: { kind: 'api_key', secret: SECRET },
      timeoutMs: 60_000,
      ...upstream,
    },
    onActivity: () => state.activity++,
  });
  const log = logTo((line) => (state.log += line));
  const traffic = new Traffic(log);
  const reported: ModelRequestEvent[] = [];
  traffic.on('request', (event) => reported.push(event));
  const denials: DenialEvent[] = [];
  traffic.on('denial', (event) => denials.push(event));
  const policy = { ...defaultConfig().proxy.policy };
  const proxy = createModelProxy({ grants, traffic, policy: () => ({ ...policy }), env, log });
  const link = http2.createServer((request, response) => {
    response.addTrailers({ whole: '1' });
    void proxy({ environment: state.environment, path: request.url, request, response });
  });
  const client = http2.connect(await listen(link));
  onTestFinished(() => client.destroy());

  function open(headers: http2.OutgoingHttpHeaders = {}) {
    const defaults = { ':method': 'POST', ':path': '/v1/messages', 'x-api-key': grant.token };
    // A reset shows as an answer that is not whole.
    return client.request({ ...defaults, ...headers }).on('error', () => undefined);
  }

  function send(headers: http2.OutgoingHttpHeaders = {}, body: string | Buffer = '{}') {
    const stream = open(headers);
    if (!stream.writableEnded) stream.end(body);
    return answerOf(stream);
  }

  /** A request is reported only after its answer has left. */
  async function untilReported(count: number) {
    while (reported.length < count) await new Promise((resolve) => traffic.on('request', resolve));
  }

  return {
    grant,
    grants,
    traffic,
    reported,
    untilReported,
    denials,
    policy,
    seen,
    state,
    open,
    send,
  };
}

export async function answerOf(stream: http2.ClientHttp2Stream) {
  const answer = { status: 0, headers: {} as http2.IncomingHttpHeaders, body: '', isWhole: false };
  stream.on('response', (headers) =>
    Object.assign(answer, { status: headers[':status'], headers }),
  );
  stream.on('trailers', () => (answer.isWhole = true));
  stream.setEncoding('utf8').on('data', (chunk) => (answer.body += chunk));
  await new Promise((resolve) => stream.on('end', resolve).on('close', resolve));
  return answer;
}
