import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { openTeamCarrier } from '../../server/client/remote/connect-to-team';
import { Logins } from '../../server/client/remote/logins';
import { PROTOCOL_VERSION } from '../../shared/wire';
import { memberMachine } from '../support/member-machine';

type Script = Record<string, { result: object; andSends?: object[] }>;

/** A machine that is logged in to a server which says what no daemon does. */
async function loggedInTo(scriptFor: (folder: string) => Script) {
  const m = memberMachine();
  const script: Script = {
    initialize: { result: { capabilities: {}, lazy: { protocol: PROTOCOL_VERSION } } },
    ...scriptFor(m.root),
  };
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  server.on('connection', (socket) => {
    const send = (message: object) => socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
    socket.on('message', (data) => {
      const { id, method } = JSON.parse(String(data));
      const { result = {}, andSends = [] } = script[method] ?? {};
      if (id !== undefined) send({ id, result });
      andSends.forEach(send);
    });
  });
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const logins = new Logins(m.env.LAZY_HOME, m.env);
  await logins.keep(origin, 'a-made-up-token');
  logins.bind(m.root, origin);
  return { m, origin };
}

test('a server does not choose where a report is saved', async () => {
  const data = Buffer.from('%PDF').toString('base64');
  const { m } = await loggedInTo((folder) => ({
    'lazy/digest/pdf': {
      result: { stream: 's', name: `${'../'.repeat(20)}${folder}/planted.pdf`, undrawn: 0 },
    },
    'lazy/stream/attach': {
      result: {},
      andSends: [
        { method: 'lazy/stream/data', params: { stream: 's', offset: 0, data } },
        { method: 'lazy/stream/close', params: { stream: 's' } },
      ],
    },
  }));
  const { file } = await m.lazy('report', '--pdf');
  expect(existsSync(join(m.root, 'planted.pdf'))).toBe(false);
  expect([basename(file), readFileSync(file, 'utf8')]).toEqual(['lazy-report.pdf', '%PDF']);
  rmSync(dirname(file), { recursive: true });
});

test('a sign-in link has to be on the web', async () => {
  const { m } = await loggedInTo((folder) => ({
    'lazy/dashboard/link': { result: { url: `file://${folder}/program` } },
  }));
  expect((await m.refusal('dashboard')).code).toBe('not_a_web_link');
});

test('an editor hears only what a daemon has reason to say', async () => {
  const unwanted = ['workspace/applyEdit', 'window/showDocument', 'client/registerCapability'];
  const wanted = ['workspace/codeLens/refresh', 'textDocument/publishDiagnostics', 'lazy/last'];
  const andSends = [...unwanted, ...wanted].map((method, id) => ({ id, method, params: {} }));
  const { m, origin } = await loggedInTo(() => ({ initialized: { result: {}, andSends } }));
  const { transports, close } = await openTeamCarrier(origin, {
    home: m.env.LAZY_HOME,
    env: m.env,
  });
  onTestFinished(close);
  const heard: unknown[] = [];
  transports.reader.listen((message) => heard.push('method' in message && message.method));
  const greeting = { jsonrpc: '2.0', method: 'initialized' };
  await transports.writer.write(greeting);
  await expect.poll(() => heard, { timeout: 10_000 }).toContain('lazy/last');
  expect(heard).toEqual(wanted);
});
