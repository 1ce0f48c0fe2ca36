import {
  type ClientRequest,
  type IncomingMessage,
  request as send,
  type ServerResponse,
} from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { Refusal } from '../../../shared/refusal';
import type { ServiceHost } from '../../../shared/service';
import { findService } from '../../hands-on/services/declared';
import { reachPort } from '../../hands-on/services/reach';
import { splice } from '../../hands-on/services/splice';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Services } from '../services';
import { headersForApp, headersFromApp, upgradeOf } from './app-headers';
import { GUARD_HEADERS } from './headers';
import { deadServicePage, NOTICE_POLICY } from './pages';

/** Long enough that ids cannot be found by trying. */
const SHORTEST_ID = 8;
/** As much as a browser takes, where Node's own limit would refuse an app's large cookies. */
const ANSWER_HEAD_BYTES = 256 * 1024;
const LOOPBACK = /^(::1$|(::ffff:)?127\.)/;
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip', 'via'];

/** Carries what comes for `SERVICE.TASK.lazy.localhost` to that task's server. It starts nothing. */
export class AppGateway {
  constructor(
    private readonly project: Pick<
      Services,
      'store' | 'configFile' | 'environments' | 'web' | 'taskSockets'
    >,
  ) {}

  async request(
    host: ServiceHost,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const { origin } = await this.project.web.address();
    const turnAway = (): void => {
      const { headers, body } = deadAnswer(host, origin);
      response.writeHead(502, 'Bad Gateway', headers.flat()).end(body);
      request.unpipe().resume();
    };
    const app = await this.reach(host, request);
    if (app === null) {
      turnAway();
      return;
    }
    if (response.closed) return void app.destroy();
    response.once('close', () => {
      app.destroy();
      // The rest of an upload that the app has already answered.
      request.unpipe().resume();
    });

    const asked = ask(app, request, 'request');
    // An error after the answer has begun also ends that answer, which is handled there.
    asked.on('error', () => undefined);
    asked.once('close', () => response.headersSent || turnAway());
    asked.once('response', (answer) => {
      const status = answer.statusCode ?? 0;
      if (status < 200) return void asked.destroy();
      response.sendDate = false;
      response.writeHead(status, reasonOf(answer), headersFromApp(answer).flat());
      response.flushHeaders();
      // A failure on either side destroys both, so half an answer never looks whole.
      pipeline(answer, response, () => undefined);
    });
    // An app may answer before the body has begun.
    asked.flushHeaders();
    request.pipe(asked);
  }

  async upgrade(
    host: ServiceHost,
    request: IncomingMessage,
    socket: Duplex,
    head: Buffer,
  ): Promise<void> {
    const { origin } = await this.project.web.address();
    let isAnswered = false;
    const begin = (status: string, headers: string[][]): void => {
      isAnswered = true;
      const lines = [`HTTP/1.1 ${status}`, ...headers.map((header) => header.join(': '))];
      socket.write(`${lines.join('\r\n')}\r\n\r\n`, 'latin1');
    };
    const turnAway = (): void => {
      const { headers, body } = deadAnswer(host, origin);
      begin('502 Bad Gateway', [...headers, ['Connection', 'close']]);
      socket.end(body, () => socket.destroy());
    };
    const app = await this.reach(host, request);
    if (app === null) {
      turnAway();
      return;
    }
    if (socket.destroyed) return void app.destroy();
    const onGone = (): void => void app.destroy();
    socket.once('close', onGone).once('end', onGone);

    const asked = ask(app, request, 'upgrade');
    // It closes next.
    asked.on('error', () => undefined);
    asked.once('close', () => isAnswered || turnAway());
    asked.once('upgrade', (answer, _app, early: Buffer) => {
      begin(`101 ${reasonOf(answer)}`, [...headersFromApp(answer), ...upgradeOf(answer)]);
      socket.off('close', onGone).off('end', onGone);
      if (early.length > 0) socket.write(early);
      if (head.length > 0) app.write(head);
      splice(socket, app);
    });
    asked.once('response', (answer) => {
      const status = `${answer.statusCode ?? 502} ${reasonOf(answer)}`;
      begin(status, [...headersFromApp(answer), ['Connection', 'close']]);
      pipeline(answer, socket, () => socket.destroy());
    });
    asked.end();
  }

  private async reach(host: ServiceHost, request: IncomingMessage): Promise<Duplex | null> {
    const { store, configFile, web, taskSockets } = this.project;
    const { port, isProxied } = await web.address();
    // An app has no sign-in, so neither a task nor the dashboard's reverse proxy may lead to it.
    if (taskSockets.leadsTo(request.socket)) return null;
    const isTeam = store.members.isTeam();
    // A team's proxy need not say that it is one, and may pass any name on.
    if (isTeam && (isProxied || !LOOPBACK.test(request.socket.remoteAddress ?? ''))) return null;
    const isForwarded = PROXY_HEADERS.some((name) => name in request.headers);
    if ((isProxied || isTeam) && isForwarded) return null;
    const task = taskNamed(store, host.task);
    const service = findService(configFile, host.service);
    if (task === null || service === null) return null;
    // The request would come back here for ever.
    if (service.port === port && configFile.read().config.runner.type === 'host') return null;
    return reachPort(this.project, task, service.port).catch((error: unknown) => {
      // The container is lost, or has too many connections.
      if (error instanceof Refusal) return null;
      throw error;
    });
  }
}

function taskNamed(store: Store, name: string): Task | null {
  const byCode = store.tasks.withCode(name);
  if (byCode !== null || name.length < SHORTEST_ID) return byCode;
  const [task = null, other] = store.tasks.withIdPrefix(name, 2);
  return other === undefined ? task : null;
}

/** A connection to each request: opening one over the link costs little, and none goes stale. */
function ask(app: Duplex, request: IncomingMessage, wish: 'request' | 'upgrade'): ClientRequest {
  try {
    return send({
      createConnection: () => app,
      method: request.method,
      path: request.url,
      headers: headersForApp(request, wish),
      maxHeaderSize: ANSWER_HEAD_BYTES,
    });
  } catch (error) {
    app.destroy();
    throw error;
  }
}

/** Node reads characters in it that it refuses to write. */
function reasonOf({ statusMessage = '' }: IncomingMessage): string {
  return statusMessage.replace(/[^\t\x20-\x7e\x80-\xff]/g, '');
}

/** The same whatever the cause, since nobody is known to be signed in under an app's name. */
function deadAnswer(host: ServiceHost, dashboard: string): { headers: string[][]; body: string } {
  const body = deadServicePage(host, dashboard);
  const headers = Object.entries({
    ...GUARD_HEADERS,
    'Content-Security-Policy': NOTICE_POLICY,
    'Content-Type': 'text/html; charset=utf-8',
    'Content-Length': String(Buffer.byteLength(body)),
  });
  return { headers, body };
}
