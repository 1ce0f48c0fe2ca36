import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../shared/limits';
import { METHODS } from '../../shared/protocol/methods';
import { writeFiles } from '../support/sandbox';
import { suiteProject } from '../support/suite-project';
import { visitorOf } from '../web/visitor';

const p = suiteProject();

const request = (id: unknown, method: string, params: unknown = {}) =>
  JSON.stringify({ jsonrpc: '2.0', id, method, params });

/** Each door takes the bodies of messages, and gathers all that comes back as text. */
const DOORS = {
  async socket() {
    const socket = createConnection(p.layout().socket).on('error', () => undefined);
    onTestFinished(() => void socket.destroy());
    let heard = '';
    socket.setEncoding('utf8').on('data', (text) => (heard += text));
    const send = (body: Buffer) => {
      socket.write(`Content-Length: ${body.length}\r\n\r\n`);
      socket.write(body);
    };
    return { send, heard: () => heard, closed: new Promise((done) => socket.once('close', done)) };
  },

  async WebSocket() {
    const daemon = await p.connect();
    const visitor = visitorOf((await daemon.call('lazy/daemon/status', {})).dashboardUrl!);
    const cookie = await visitor.signIn((await daemon.call('lazy/dashboard/link', {})).url);
    const { socket, closed } = await visitor.open(cookie);
    onTestFinished(() => socket.terminate());
    let heard = '';
    socket.on('message', (data) => (heard += String(data)));
    return { send: (body: Buffer) => socket.send(body), heard: () => heard, closed };
  },
};

/** The daemon logs what nothing caught and carries on, so its log tells as much as its pid. */
async function watchDaemon() {
  const daemon = await p.connect();
  const { pid } = await daemon.call('lazy/daemon/status', {});
  return async function expectUnharmed() {
    expect(await daemon.call('lazy/daemon/status', {})).toMatchObject({ pid });
    expect(readFileSync(p.layout().log, 'utf8')).not.toMatch(/Uncaught|Unhandled| failed/);
  };
}

describe.each(Object.entries(DOORS))('over the %s', (_, open) => {
  async function connect() {
    const door = await open();
    const send = (body: string | Uint8Array) => door.send(Buffer.from(body));
    const answered = (id: string) =>
      expect.poll(() => door.heard().includes(`"id":"${id}","result"`)).toBe(true);
    // An editor's handshake, so that the language features hear the messages too.
    send(request('hello', 'initialize', { capabilities: { textDocument: {} } }));
    await answered('hello');
    return { ...door, send, answered };
  }

  test('malformed messages cost neither the daemon nor the connection', async () => {
    const expectUnharmed = await watchDaemon();
    const { send, answered } = await connect();
    const value = fc.jsonValue({ maxDepth: 2 });
    const method = fc.constantFrom(
      ...['$/cancelRequest', '$/progress', '$/setTrace', 'initialize', 'initialized', '__proto__'],
      ...['textDocument/didOpen', 'textDocument/didChange', 'textDocument/hover'],
      ...['workspace/executeCommand', 'lazy/stream/ack', 'lazy/stream/data', 'lazy/tasks/get'],
    );
    const fields = { id: fc.oneof(fc.nat(), value), params: value, result: value, error: value };
    const message = fc
      .record({ ...fields, method: fc.oneof(method, method, value) }, { requiredKeys: [] })
      .map((one) => JSON.stringify(one));
    const cutShort = fc.tuple(message, fc.nat(30)).map(([text, end]) => text.slice(0, end + 1));
    const body = fc.oneof(message, message, cutShort, fc.json(), fc.uint8Array({ minLength: 1 }));
    for (const one of fc.sample(body, { seed: 1, numRuns: 1000 })) send(one);
    const deep = '['.repeat(100_000) + ']'.repeat(100_000);
    send(`{"id":${deep},"method":"lazy/tasks/list"}`);
    send(`{"id":1,"method":"lazy/tasks/get","params":{"task":${deep}}}`);
    send(`{"id":2,"error":${deep}}`);

    send(request('last', 'lazy/tasks/list'));
    await answered('last');
    await expectUnharmed();
  });

  test('a message may have exactly 16 MiB, and not one byte more', async () => {
    const expectUnharmed = await watchDaemon();
    const { send, answered, closed, heard } = await connect();
    send(request('full', 'lazy/tasks/list').padEnd(LIMITS.protocolMessage));
    await answered('full');
    send(request('over', 'lazy/tasks/list').padEnd(LIMITS.protocolMessage + 1));
    await closed;
    expect(heard()).not.toContain('"over"');
    await expectUnharmed();
  });
});

test('bytes without framing end only their own connection', async () => {
  const expectUnharmed = await watchDaemon();
  const length = fc.constantFrom('', '-1', '0', '1e9', '9'.repeat(400), '5');
  const noise = fc.tuple(length, fc.uint8Array({ size: 'large' }));
  for (const [declared, bytes] of fc.sample(noise, { seed: 1, numRuns: 30 })) {
    const socket = createConnection(p.layout().socket).resume();
    socket.end(Buffer.concat([Buffer.from(`Content-Length: ${declared}\r\n\r\n`), bytes]));
    await once(socket, 'close').catch(() => undefined);
  }
  await expectUnharmed();
});

test('every method refuses params that do not fit its declaration', async () => {
  const expectUnharmed = await watchDaemon();
  const client = await p.connect();
  const value = fc.jsonValue({ maxDepth: 2 });
  let seed = 0;
  for (const [name, { params }] of Object.entries(METHODS)) {
    const keys = Object.keys((params as { shape?: object }).shape ?? {});
    const shaped = fc.record(Object.fromEntries(keys.map((key) => [key, value])));
    const samples = fc.sample(shaped, { seed: ++seed, numRuns: 4 });
    for (const wrong of samples.filter((sample) => !params.safeParse(sample).success)) {
      await expect(client.call(name as never, wrong as never), name).rejects.toMatchObject({
        remedy: { next: expect.stringMatching(/\w/) },
      });
    }
  }
  await expectUnharmed();
});

describe('long text', () => {
  const full = 'é'.repeat(LIMITS.text / 2);

  test.each([
    ['lazy/journal/add', 'body', {}],
    ['lazy/notes/add', 'body', {}],
    ['lazy/threads/post', 'body', { intent: 'comment', prose: { quote: 'A' } }],
    ['lazy/tasks/close', 'reason', {}],
  ])('%s takes a %s of exactly 2 MiB, and not one byte more', async (method, key, more) => {
    const client = await p.connect();
    const { id: task } = await client.call('lazy/tasks/create', { goal: method });
    const call = (text: string) =>
      client.call(method as never, { task, ...more, [key]: text } as never);
    const before = await client.call('lazy/tasks/get', { task });
    await expect(call(`${full}!`)).rejects.toThrow('over the limit of 2 MiB');
    expect(await client.call('lazy/tasks/get', { task })).toEqual(before);
    await expect(call(full)).resolves.toBeDefined();
  });

  test('may fill a UTF-16 file that is twice the limit, since it counts once decoded', async () => {
    const saved = (length: number) => Buffer.from(`\ufeff${'x'.repeat(length)}`, 'utf16le');
    writeFiles(p.root, { full: saved(LIMITS.text), over: saved(LIMITS.text + 1) });
    const create = ['create', '--goal', 'Wide', '--prompt-file'];
    expect((await p.refusal(...create, 'over')).message).toBe('over is over the limit of 2 MiB.');
    expect((await p.lazy(...create, 'full')).code).toBe('wide');
  });

  test('is called a message when it is refused, and is kept if it was piped', async () => {
    await (await p.connect()).call('lazy/tasks/create', { goal: 'Notes' });
    const blank = await p.refusal('journal', 'notes', '-m', '');
    expect(blank.message).toBe('The message must not be blank.');

    for (const [input, cause] of [
      [Buffer.from(`${full}!`), 'The message is over the limit of 2 MiB.'],
      [Buffer.from('One\ncafé\n', 'latin1'), 'Standard input, line 2: these bytes are not text'],
    ] as const) {
      const { stderr } = await p.run(['journal', 'notes', '--add'], { input });
      expect(stderr).toContain(cause);
      expect(readFileSync(/Your text is in (.*)\.$/m.exec(stderr)![1]).equals(input)).toBe(true);
    }

    const input = Buffer.from('\ufeffGröße\r\n修复', 'utf16le');
    await p.run(['journal', 'notes', '--add'], { input });
    expect(await p.lazy('journal', 'notes')).toMatchObject([{ body: 'Größe\n修复' }]);
  });
});

test('lazy config check passes a good file, and names what is wrong with another', async () => {
  onTestFinished(() => p.resetConfig());
  expect(await p.text('config', 'check')).toBe('lazy.toml is valid.\n');
  p.configure({ docker: { pid: 5 } });
  expect((await p.lazy('config', 'check')).warnings).toEqual([expect.stringContaining('pids?')]);
  p.configure({ proxy: { policy: { egress_alowlist: ['a.test'] } } });
  expect((await p.refusal('config', 'check')).message).toContain('egress_allowlist?');
  rmSync(join(p.root, 'lazy.toml'));
  expect((await p.refusal('config', 'check')).code).toBe('not_initialized');
});
