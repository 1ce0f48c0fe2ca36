import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { NetworkMode } from '../../server/runner/runner';
import type { TaskId } from '../../shared/ids';
import { hostPool, outcomeOf, runShell } from './pool';

/** A pool whose supervisor starts properly, and runs `misbehave` once it has a process. */
async function poolWithImpostor(misbehave: string, ready = "{ port: 1, scratch: '/tmp' }") {
  const fixture = await hostPool({
    egress: async ({ response }) => void response.writeHead(200).end(),
  });
  const supervisor = join(fixture.folder, 'impostor.js');
  writeFileSync(
    supervisor,
    `const createConnection = () => new (require('node:net').Socket)({ fd: 3 });
     const session = require('node:http2').connect('http://lazy', { createConnection });
     process.on('uncaughtException', () => process.exit());
     const open = (path) => session.request({ ':method': 'POST', ':path': path });
     const control = open('/control');
     require('node:readline').createInterface(control).on('line', (line) => {
       const { id, method } = JSON.parse(line);
       const say = (message) => control.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\\n');
       if (method === 'configure') say({ id, result: ${ready} });
       if (method === 'spawn') say({ id, result: { kind: 'started' } });
       if (method === 'wait') { ${misbehave} }
     });`,
  );
  const acquireImpostor = (network: NetworkMode = 'none') =>
    fixture.acquire({ network, spec: async () => ({ ...fixture.spec, supervisor }) });
  return { ...fixture, acquireImpostor };
}

test.each(
  Object.entries({
    'bytes that are not HTTP/2': "require('node:fs').writeSync(3, Buffer.alloc(100000, 0xff))",
    'a line that is not JSON': "control.write('{{{\\n')",
    'a line without end': "control.write('x'.repeat(1e7))",
    'a request of its own': "say({ id: 7, method: 'spawn', params: {} })",
    'answers to nothing': 'for (let n = 100; n < 1000; n++) say({ id: n, result: null })',
    'a malformed answer': "say({ id, result: { kind: 'exited', code: 'zero' } })",
    'an error for an answer': "say({ id, error: { code: 1, message: '\\u001b[2Jno' } })",
    'a second control stream': "open('/control')",
    'the end of the control stream': 'control.end()',
    'a stream of an unknown kind': "open('/admin')",
    'output that nobody asked for': "open('/output/9/stdout')",
    'the same output twice': "open('/output/1/stdout'); open('/output/1/stdout')",
    'a malformed egress target': "open('/egress/tunnel/%zz')",
  }),
)('%s ends that environment and no other', async (_what, misbehave) => {
  const { acquire, acquireImpostor, pool } = await poolWithImpostor(misbehave);
  const healthy = await acquire({ task: 'other' as TaskId });
  const { environment } = await acquireImpostor();

  const { exit } = await outcomeOf(await environment.spawn({ command: ['true'] }));
  expect(exit).toEqual({ kind: 'environment_lost', detail: expect.not.stringContaining('\u001b') });
  await expect.poll(() => pool.count()).toBe(1);
  expect((await runShell(healthy.environment, 'echo fine')).stdout).toBe('fine\n');
});

test('random frames and control messages end no environment but their own', async () => {
  const frame = fc
    .tuple(fc.nat(10), fc.nat(255), fc.nat(5), fc.uint8Array())
    .map(([type, flags, stream, body]) => [
      0,
      0,
      body.length,
      type,
      flags,
      0,
      0,
      0,
      stream,
      ...body,
    ])
    .map((bytes) => `require('node:fs').writeSync(3, Buffer.from([${bytes.join()}]));`);
  const value = fc.jsonValue({ maxDepth: 2 });
  const message = fc
    .record({ method: value, params: value, result: value, error: value }, { requiredKeys: [] })
    .map((fields) => `say({ id, ...${JSON.stringify(fields)} });`);
  const scripts = [frame, message].flatMap((step) =>
    fc.sample(fc.array(step, { minLength: 3 }), { seed: 1, numRuns: 4 }),
  );
  for (const steps of scripts) {
    const { acquire, acquireImpostor } = await poolWithImpostor(`${steps.join('')} control.end();`);
    const healthy = await acquire({ task: 'other' as TaskId });
    const { environment } = await acquireImpostor();

    const { exit } = await outcomeOf(await environment.spawn({ command: ['true'] }));
    expect(exit.kind).toBe('environment_lost');
    expect((await runShell(healthy.environment, 'echo fine')).stdout).toBe('fine\n');
  }
});

test('a malformed first answer fails the start', async () => {
  const { acquireImpostor } = await poolWithImpostor('', "{ port: '1@elsewhere', scratch: '/' }");
  await expect(acquireImpostor()).rejects.toMatchObject({
    code: 'environment_start_failed',
    message: expect.stringContaining('malformed'),
  });
});

test.each([
  ['none', 403],
  ['open', 403],
  ['proxied', 200],
] as const)('with network %s, asking for egress gives %i', async (network, status) => {
  const { acquireImpostor } = await poolWithImpostor(`
    open('/egress/tunnel/127.0.0.1%3A9').on('response', (headers) =>
      say({ id, result: { kind: 'exited', code: headers[':status'] - 200 } }));`);
  const { environment } = await acquireImpostor(network);
  const { exited } = await environment.spawn({ command: ['true'] });
  expect(await exited).toEqual({ kind: 'exited', code: status - 200 });
});
