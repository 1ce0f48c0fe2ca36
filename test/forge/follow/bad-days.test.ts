import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { answering, faultyGateway } from '../../support/forges/faulty-gateway';
import { forgeProject } from '../../support/forges/forge-project';
import { startForge } from '../../support/forges/start';
import type { TestForge } from '../../support/forges/test-forge';
import { AGENT, submitted } from './submitted';

let forge: TestForge;
beforeAll(async () => void (forge = await startForge('gitlab')));
afterAll(() => forge.stop());

async function behindGateway(host = forge) {
  const p = await forgeProject(host, { agent: AGENT });
  const gateway = await faultyGateway(p.origin.apiUrl);
  p.configure({ remote: { api_url: gateway.apiUrl } });
  const t = await submitted(p, 'one');
  const request = async () => (await t.refresh()).pullRequest!;
  const inbox = async () => (await t.client.call('lazy/messages/list', {})).unread;
  return { p, gateway, t, request, inbox };
}

test('each failure is named, needs a person only if it does, and clears itself', async () => {
  const { p, gateway, t, request, inbox } = await behindGateway();
  const expectTrouble = async (code: string, messages: number) => {
    await request();
    expect(await request()).toMatchObject({ problem: { code }, retryAt: expect.any(String) });
    expect(await inbox()).toBe(messages);
  };
  const expectRecovery = async () => {
    await expect.poll(t.get).toMatchObject({ pullRequest: { problem: null, retryAt: null } });
    expect(await inbox()).toBe(0);
  };

  gateway.fault = (_path, response) => Boolean(response.destroy());
  await expectTrouble('forge_unreachable', 0);
  gateway.fault = answering(502);
  await expectTrouble('forge_unreachable', 0);
  gateway.fault = answering(404);
  await expectTrouble('forge_not_found', 1);
  gateway.fault = null;
  await request();
  await expectRecovery();

  // These are noticed without a refresh.
  const token = await p.origin.revokeToken();
  await expectTrouble('forge_token_rejected', 1);
  await p.text('auth', 'remove', 'gitlab');
  await expect
    .poll(t.get)
    .toMatchObject({ pullRequest: { problem: { code: 'forge_token_missing' } } });
  await p.storeToken(token);
  await expectRecovery();
  p.configure({ remote: { driver: 'local' } });
  await expectTrouble('forge_changed', 1);
  p.configure({ remote: { driver: 'gitlab' } });
  await expectRecovery();

  gateway.fault = answering(500, /discussions|notes/);
  await p.origin.setCheck((await request()).head, { name: 'unit', state: 'passed' });
  expect(await request()).toMatchObject({
    problem: { code: 'forge_unreachable' },
    ci: { state: 'passed' },
  });
});

test('a rate limit is waited out, and nothing is sent meanwhile', async () => {
  const { p, gateway, t, request } = await behindGateway();
  gateway.fault = answering(429, /./, { 'retry-after': '1' });
  expect((await request()).problem?.code).toBe('forge_rate_limited');
  gateway.fault = null;
  await expect.poll(t.get).toMatchObject({ pullRequest: { problem: null } });

  gateway.fault = answering(429, /./, { 'retry-after': '1800' });
  const limited = await request();
  expect(limited.problem?.code).toBe('forge_rate_limited');
  expect(Date.parse(limited.retryAt!)).toBeGreaterThan(Date.now() + 1000_000);
  gateway.paths.length = 0;
  await p.lazy('unblock', 'one', '-m', 'More');
  await p.lazy('wait', 'one');
  expect(gateway.paths).toEqual([]);
});

test('it polls by itself, and local work goes on while the forge hangs', async () => {
  const { p, gateway, t } = await behindGateway();
  p.configure({ remote: { poll_interval: 1 }, daemon: { auto_react_comments: false } });
  await t.refresh();
  await t.comment({ by: 'stranger', body: 'Seen by a poll' });
  await expect.poll(t.notes).toHaveLength(1);

  await new Promise<void>((resolve) => (gateway.fault = () => (resolve(), true)));
  await p.lazy('unblock', 'one', '-m', 'More');
  expect(await p.settled('one')).toMatchObject({ status: 'submitted', turnCount: 2 });
  expect(await p.text('diff', 'one')).toContain('+turn 2');
  await p.lazy('sync', 'one');
  await p.lazy('close', 'one', '--reason', 'Enough');
  expect(await t.get()).toMatchObject({ status: 'abandoned' });
});

test('another task is started, reviewed and accepted while the forge hangs', async () => {
  const { p, gateway, t } = await behindGateway();
  const isHanging = new Promise<void>((resolve) => (gateway.fault = () => (resolve(), true)));
  p.configure({ remote: { poll_interval: 1 } });
  await isHanging;

  await p.start('two');
  await p.lazy('wait', 'two');
  expect(await p.text('diff', 'two')).toContain('+turn 1');
  await p.lazy('accept', 'two');
  expect(await p.lazy('status', 'two')).toMatchObject({ status: 'complete' });
  expect(await t.get()).toMatchObject({ status: 'submitted' });
});

test('comments over several pages come in once, also when a later page fails at first', async () => {
  // Its pages hold three.
  const github = await startForge('github');
  onTestFinished(() => github.stop());
  const { p, gateway, t, request } = await behindGateway(github);
  p.configure({ daemon: { auto_react_comments: false } });
  const bodies = Array.from({ length: 7 }, (_, index) => `Point ${index}`);
  gateway.fault = answering(500, /comments.*[?&]page=2/);
  for (const body of bodies) await t.comment({ by: 'colleague', body });
  expect((await request()).problem?.code).toBe('forge_unreachable');

  gateway.fault = null;
  await request();
  expect((await request()).problem).toBeNull();
  expect((await t.notes()).map(({ body }) => body)).toEqual(bodies);

  p.configure({ daemon: { auto_react_comments: true } });
  expect(await t.settle()).toMatchObject({ turnCount: 2 });
  expect(t.prompt(2).match(/Point \d/g)).toEqual(bodies);
});
