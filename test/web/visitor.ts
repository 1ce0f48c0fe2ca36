import { type IncomingHttpHeaders, request } from 'node:http';
import { WebSocket } from 'ws';

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

interface Options {
  method?: string;
  headers?: Record<string, string>;
  address?: string;
}

/** A client of one test daemon's port that says exactly what it is told to, as no browser would. */
export function visitorOf(origin: string, port = Number(new URL(origin).port)) {
  const { host } = new URL(origin);

  function send(path: string, { method, headers, address = '127.0.0.1' }: Options = {}) {
    return new Promise<Answer>((resolve, reject) => {
      const options = { host: address, port, path, method, agent: false };
      request({ ...options, headers: { host, ...headers } }, async (response) => {
        const body = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode!, headers: response.headers, body });
      })
        .on('error', reject)
        .end();
    });
  }

  const follow = (link: string, options?: Options) => send(link.slice(origin.length), options);

  /** The open socket, or the status with which it was refused. */
  function upgrade(headers: Record<string, string>, path = '/rpc') {
    return new Promise<WebSocket | number>((resolve, reject) => {
      const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, {
        headers: { host, ...headers },
      });
      socket.on('open', () => resolve(socket)).on('error', reject);
      socket.on('unexpected-response', (sent, response) => {
        resolve(response.statusCode!);
        sent.destroy();
      });
    });
  }

  return {
    origin,
    port,
    send,
    follow,
    upgrade,

    /** The cookie that a link is traded for. */
    async signIn(link: string, headers: Record<string, string> = {}) {
      return (await follow(link, { headers })).headers['set-cookie']![0].split(';')[0];
    },

    /** A protocol client that has not shaken hands yet. */
    async open(cookie: string) {
      const socket = await upgrade({ cookie, origin });
      if (typeof socket === 'number') throw new Error(`The socket was refused with ${socket}.`);
      return speakOver(socket);
    },

    async connect(cookie: string) {
      const client = await this.open(cookie);
      await client.ask('initialize');
      return client;
    },
  };
}

function speakOver(socket: WebSocket) {
  const received: ReturnType<typeof JSON.parse>[] = [];
  socket.on('message', (data) => received.push(JSON.parse(String(data))));
  const closed = new Promise<number>((resolve) => socket.once('close', resolve));
  let lastId = 0;

  /** The whole response, error or result. */
  function ask(method: string, params: object = {}) {
    const id = ++lastId;
    socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
    return new Promise<(typeof received)[number]>((resolve, reject) => {
      socket.on('message', function look() {
        if (received.at(-1).id !== id) return;
        socket.off('message', look);
        resolve(received.at(-1));
      });
      void closed.then((code) => reject(new Error(`The socket closed with ${code}.`)));
    });
  }
  return { socket, received, closed, ask };
}
