import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { type WebSocket, WebSocketServer } from 'ws';
import { SIGNED_OUT_CLOSE_CODE } from '../../../shared/dashboard-address';
import { LIMITS } from '../../../shared/limits';
import type { Problem } from '../../../shared/refusal';
import { parseServiceHost } from '../../../shared/service';
import { type ConnectionServices, serveConnection } from '../rpc/connection';
import { admit } from './admission';
import { AppGateway } from './app-gateway';
import { bearerSession } from './bearer-token';
import { GUARD_HEADERS } from './headers';
import type { WebDoor } from './listener';
import { PROBLEMS, type ProblemStatus } from './problems';
import { routes, type Site } from './routes';
import { type Session, SessionCookie } from './session-cookie';
import { SignInLimit, type Wait } from './sign-in-limit';
import { webSocketTransport } from './web-socket-transport';

/** Often enough that a pairing whose browser has vanished ends within 30 seconds. */
const PING_EVERY_MS = 5000;
const PINGS_UNANSWERED = 2;
/** What a connection holds ends when it closes, which a peer must not be able to put off. */
const GOODBYE_MS = 2000;

/** What answers a browser: pages over HTTP, the protocol over a WebSocket, and tasks' apps. */
export function openDoor(connection: ConnectionServices, assets: Site['assets']): WebDoor {
  const { web, signIns, team, layout } = connection.project;
  const cookie = new SessionCookie(layout.id, signIns);
  const limit = new SignInLimit(connection.project);
  const app = routes({ ...connection.project, cookie, limit, assets });
  // The model proxy shares this process, and needs Node's own Request and Response.
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const apps = new AppGateway(connection.project);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.protocolMessage });

  /** The session that may have this socket, or what refuses it. */
  async function judge(request: IncomingMessage): Promise<Session | ProblemStatus | Wait> {
    const { headers, url } = request;
    const { outcome } = admit('may_change', headers, await web.address());
    if (outcome !== 'admitted') return outcome === 'wrong_host' ? 421 : 403;
    const session =
      bearerSession(signIns, headers.authorization) ?? cookie.sessionIn(headers.cookie);
    if (session === null) {
      if (headers.authorization === undefined) return 401;
      const wait = limit.noteBadToken(request);
      if (wait === null) team.recordFailedSignIn('token_invalid', { by: 'token' });
      return wait ?? 401;
    }
    return url?.split('?')[0] === '/rpc' ? session : 404;
  }

  async function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const host = parseServiceHost(request.headers.host ?? '');
    if (host !== null) return apps.upgrade(host, request, socket, head);
    const verdict = await judge(request);
    if (typeof verdict === 'number') refuse(socket, verdict, PROBLEMS[verdict]);
    else if ('seconds' in verdict)
      refuse(socket, 429, verdict.problem, { 'Retry-After': verdict.seconds });
    else sockets.handleUpgrade(request, socket, head, (opened) => serve(opened, verdict));
  }

  function serve(socket: WebSocket, session: Session): void {
    const { browser } = session;
    const stopListening = connection.onChange((changes) => {
      if (!changes.some(({ area }) => area === 'dashboard') || signIns.isSignedIn(browser)) return;
      // After the answer to the request that signed it out, if that was its own.
      setImmediate(() => socket.close(SIGNED_OUT_CLOSE_CODE, 'Signed out'));
      setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
    });
    let unanswered = 0;
    const onSign = (): void => void (unanswered = 0);
    socket.on('pong', onSign).on('message', onSign);
    const pings = setInterval(
      () => (unanswered++ < PINGS_UNANSWERED ? socket.ping() : socket.terminate()),
      PING_EVERY_MS,
    );
    socket.once('close', () => {
      stopListening();
      clearInterval(pings);
    });
    serveConnection(webSocketTransport(socket, session), connection);
  }

  return {
    request(request, response) {
      const host = parseServiceHost(request.headers.host ?? '');
      if (host !== null) return apps.request(host, request, response);
      for (const [name, value] of Object.entries(GUARD_HEADERS)) response.setHeader(name, value);
      return answer(request, response);
    },
    upgrade,
  };
}

function refuse(socket: Duplex, status: number, error: Problem, more = {}): void {
  const body = JSON.stringify({ error });
  const headers = Object.entries({
    ...GUARD_HEADERS,
    ...more,
    Connection: 'close',
    'Content-Type': 'application/json',
    'Content-Length': Buffer.byteLength(body),
  }).map(([name, value]) => `${name}: ${value}`);
  const lines = [`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`, ...headers, '', body];
  socket.end(lines.join('\r\n'), () => socket.destroy());
}
