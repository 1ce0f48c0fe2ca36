import { request } from 'node:http';
import { onTestFinished } from 'vitest';
import { ResponseError } from 'vscode-jsonrpc';
import { WebSocket } from 'ws';
import type { MemberId } from '../../shared/ids';
import { JOIN_API_PATH, parseInvitationLink } from '../../shared/invitation-link';
import { ProtocolClient } from '../../shared/protocol-client';
import type { Role } from '../../shared/team';
import type { project } from './project';
import { textOf } from './project-driver';

type Project = Pick<ReturnType<typeof project>, 'connect' | 'layout'>;

/** The daemon's own port on loopback, and the name that it answers to there. */
export interface Door {
  origin: string;
  port: number;
}

/** Whoever shares a daemon between tests passes one that keeps the connections open. */
type OnEnd = (undo: () => void) => void;

export type TestMember = Awaited<ReturnType<typeof joinWith>>;

/** Makes the project a team's, and signs its first admin in. */
export async function enableTeam(p: Project, name = 'Admin', onEnd: OnEnd = onTestFinished) {
  const server = await p.connect();
  const { invitation } = await server.call('lazy/team/enable', { email: emailOf(name), name });
  return joinWith(p, invitation!.url, name, onEnd);
}

/** Invites NAME@example.com at the server, and signs them in. */
export async function addMember(
  p: Project,
  role: Role,
  name: string,
  onEnd: OnEnd = onTestFinished,
) {
  const server = await p.connect();
  const { invitation } = await server.call('lazy/team/invite', { email: emailOf(name), role });
  return joinWith(p, invitation.url, name, onEnd);
}

export function doorOf(p: Project, link: string): Door {
  return { origin: new URL(link).origin, port: parseInt(textOf(p.layout().dashboardPort)) };
}

export async function joinWith(
  p: Project,
  link: string,
  name: string,
  onEnd: OnEnd = onTestFinished,
) {
  const door = doorOf(p, link);
  const { code } = parseInvitationLink(link)!;
  const { status, body } = await postJson(door, JOIN_API_PATH, { code, name });
  if (status !== 200) throw new Error(`Joining was refused: ${JSON.stringify(body)}`);
  const token: string = body.token;

  /** Another connection of this member's, as after a restart of the daemon. */
  async function connect(as: 'human' | 'builder' = 'human') {
    const client = await connectWithToken(doorOf(p, link), token, as);
    onEnd(() => client.socket.terminate());
    return client;
  }
  const client = await connect();
  return {
    id: body.member.id as MemberId,
    email: body.member.email as string,
    name,
    token,
    door,
    client,
    connect,
    call: client.call.bind(client),
    /** A link that signs one browser in as this member. */
    link: async (path = '/') => (await client.call('lazy/dashboard/link', { path })).url,
  };
}

export function postJson({ origin, port }: Door, path: string, value: unknown, more = {}) {
  const headers = { host: new URL(origin).host, 'content-type': 'application/json', ...more };
  return new Promise<{ status: number; body: ReturnType<typeof JSON.parse> }>((resolve, reject) => {
    const options = { host: '127.0.0.1', port, path, method: 'POST', headers, agent: false };
    request(options, async (response) => {
      const body = JSON.parse(Buffer.concat(await response.toArray()).toString());
      resolve({ status: response.statusCode!, body });
    })
      .on('error', reject)
      .end(JSON.stringify(value));
  });
}

/** A protocol client that has shaken hands. `closed` gives the socket's close code. */
export async function connectWithToken(
  { origin, port }: Door,
  token: string,
  as: 'human' | 'builder' = 'human',
) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/rpc`, {
    headers: { host: new URL(origin).host, authorization: `Bearer ${token}` },
  });
  await new Promise((resolve, reject) => socket.once('open', resolve).on('error', reject));
  const closed = new Promise<number>((resolve) => socket.once('close', resolve));
  const waiting = new Map<number, (message: ReturnType<typeof JSON.parse>) => void>();
  const listeners = new Map<string, (params: unknown) => void>();
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if ('method' in message) listeners.get(message.method)?.(message.params);
    else waiting.get(message.id)?.(message);
  });
  const send = (message: object) => socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const ask = (method: string, params: object) =>
    new Promise((resolve, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, ({ result, error }) =>
        error ? reject(new ResponseError(error.code, error.message, error.data)) : resolve(result),
      );
      void closed.then(() => reject(new Error('The socket closed.')));
      send({ id, method, params });
    });

  const client = new ProtocolClient<Buffer>({
    channel: {
      initialize: (initializationOptions) => ask('initialize', { initializationOptions }),
      request: ask,
      notify: async (method, params) => send({ method, params }),
      onNotification: (method, listener) => void listeners.set(method, listener),
    },
    isClosed: () => socket.readyState !== socket.OPEN,
    onClose(listener) {
      socket.once('close', listener);
      return { dispose: () => void socket.off('close', listener) };
    },
    fromBase64: (data) => Buffer.from(data, 'base64'),
  });
  await client.initialize(as);
  return Object.assign(client, { socket, closed });
}

function emailOf(name: string) {
  return `${name.toLowerCase().replaceAll(' ', '.')}@example.com`;
}
