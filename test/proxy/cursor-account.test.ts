import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { answerOf, type Handler, proxiedTurn, SECRET } from './proxied-turn';

const TOKEN = 'eyJ.made-up-real-secret.token';
const TRADE = { ':path': '/auth/exchange_user_api_key' };
const TRADED = JSON.stringify({ accessToken: TOKEN });

const cursorTurn = (handler: Handler) =>
  proxiedTurn(handler, { isCursor: true, credentialName: 'cursor' });

it('reports each trade once, and a refused call as a denial, without a secret', async () => {
  let isKeyGood = false;
  const { send, reported, denials } = await cursorTurn((_, response) => {
    if (!isKeyGood) return void response.writeHead(401).end(`${SECRET} is revoked`);
    response.writeHead(200, { 'content-encoding': 'gzip', 'x-echo': TOKEN }).end(gzipSync(TRADED));
  });
  expect((await send(TRADE)).status).toBe(401);
  isKeyGood = true;
  for (let times = 0; times < 2; times++) expect((await send(TRADE)).status).toBe(200);
  expect(reported).toMatchObject([
    { status: 401, failure: { kind: 'auth' }, credential: 'cursor', isSideRequest: true },
    { status: 200, failure: null, usage: null, isSideRequest: true },
  ]);

  for (const path of ['/aiserver.v1.DashboardService/CreateUserApiKey?a=b', '/any/secret/path']) {
    expect((await send({ ':path': path })).status).toBe(404);
  }
  expect(denials.map(({ subject }) => subject)).toEqual([
    'Cursor aiserver.v1.DashboardService/CreateUserApiKey',
    'Cursor',
  ]);
  expect(JSON.stringify([reported, denials])).not.toContain('made-up');
});

it('stops reading a trade whose answer has no end', async () => {
  const { send, reported } = await cursorTurn((_, response) => {
    response.write(TRADED + ' '.repeat(2 ** 20));
  });
  expect((await send(TRADE)).status).toBe(502);
  expect(reported).toMatchObject([{ status: 200, failure: { kind: 'config' } }]);
});

it('passes on a frame that ends as the token begins, and masks a token at its own length', async () => {
  let goOn = (): void => undefined;
  const { open } = await cursorTurn(({ url }, response) => {
    if (url === TRADE[':path']) return void response.end(TRADED);
    response.write('\0\0\0\0\x04done');
    goOn = () => void response.end(`${TOKEN.slice(1)} ${TOKEN}`);
  });
  const stream = open({ ':path': '/agent.v1.AgentService/RunSSE' }).end('{}');
  const answer = answerOf(stream);
  expect(await once(stream, 'data')).toEqual(['\0\0\0\0\x04done']);
  goOn();
  const mask = '*'.repeat(TOKEN.length);
  expect((await answer).body).toBe(`\0\0\0\0\x04done${mask.slice(1)} ${mask}`);
});
