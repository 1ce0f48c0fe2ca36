import { once } from 'node:events';
import { createConnection } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DaemonClient } from '../../server/client/daemon-client';
import { LIMITS } from '../../shared/limits';
import { METHODS } from '../../shared/protocol/methods';
import { reusedProject } from '../support/reused-project';
import { project } from '../support/project';

/** A connection that speaks the wire format by hand. */
async function rawConnection(p, { handshake = true } = {}) {
  await p.lazy('daemon', 'start');
  const socket = createConnection(p.layout().socket).on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  const messages = [];
  let buffered = '';
  socket.setEncoding('latin1').on('data', (text) => {
    buffered += text;
    for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(buffered));) {
      const end = header[0].length + Number(header[1]);
      if (buffered.length < end) return;
      messages.push(JSON.parse(buffered.slice(header[0].length, end)));
      buffered = buffered.slice(end);
    }
  });
  const frame = (body: string) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
  const send = (message: object) =>
    socket.write(frame(JSON.stringify({ jsonrpc: '2.0', ...message })));
  let id = 0;
  async function request(method: string, params: unknown = {}) {
    const mine = (id += 1);
    send({ id: mine, method, params });
    await expect.poll(() => messages.some((message) => message.id === mine)).toBe(true);
    return messages.find((message) => message.id === mine);
  }
  if (handshake) await request('initialize', { initializationOptions: { protocol: 1 } });
  const notifications = (method: string) =>
    messages.filter((message) => message.method === method).map(({ params }) => params);
  return { socket, messages, frame, send, request, notifications };
}

const reuse = reusedProject();

describe('the wire', () => {
  test('needs the handshake, and carries a refusal as -32803 with its remedy', async () => {
    const { p } = await reuse();
    const raw = await rawConnection(p, { handshake: false });
    expect((await raw.request('lazy/tasks/list')).error.code).toBe(-32002);
    expect((await raw.request('initialize')).result.serverInfo.name).toBe('lazy');

    expect((await raw.request('lazy/tasks/get', { task: 'none' })).error).toMatchObject({
      code: -32803,
      data: { code: 'task_not_found', remedy: { command: 'lazy list --all' } },
    });
    expect((await raw.request('lazy/no/such')).error.code).toBe(-32601);
    expect((await raw.request('lazy/tasks/list', { fromTheFuture: true })).result).toEqual({
      items: [],
      next: null,
    });
  });

  test('refuses a message over the limit by its header alone', async () => {
    const { p } = await reuse();
    const raw = await rawConnection(p);
    raw.socket.write(`Content-Length: ${LIMITS.protocolMessage + 1}\r\n\r\n{`);
    await once(raw.socket, 'close');

    expect(raw.messages.at(-1).error).toMatchObject({ message: expect.stringContaining('16 MiB') });
    expect(await p.lazy('list')).toEqual([]);
  });

  test('outlives malformed messages, and a client that exits', async () => {
    const { p } = await reuse();
    const raw = await rawConnection(p);
    const { pid } = await p.lazy('daemon', 'status');
    for (const body of [
      '{',
      'null',
      '7',
      '[]',
      '{}',
      '{"id": {}}',
      '{"method": "$/cancelRequest"}',
    ]) {
      raw.socket.write(raw.frame(body));
    }
    expect((await raw.request('lazy/tasks/get', ['positional'])).error.data.code).toBe(
      'invalid_params',
    );

    raw.send({ method: 'exit' });
    await once(raw.socket, 'close');
    const garbage = await rawConnection(p);
    garbage.socket.write('GET / HTTP/1.1\r\n\r\n');
    await once(garbage.socket, 'close');
    expect(await p.lazy('daemon', 'status')).toMatchObject({ pid });
  });

  test("reports a long call's steps, and pushes changes to other clients", async () => {
    const { p } = await reuse({ agent: 'await_file never' });
    const [caller, observer] = [await rawConnection(p), await rawConnection(p)];
    const { result: task } = await caller.request('lazy/tasks/create', { goal: 'G' });
    await caller.request('lazy/turns/start', { task: task.code, progressToken: 'mine' });

    const steps = caller
      .notifications('lazy/progress/report')
      .filter(({ event }) => event.kind === 'step');
    expect(steps.map(({ token, event }) => `${token} ${event.step}`)).toEqual([
      'mine worktree',
      'mine launch',
    ]);
    await expect
      .poll(() => observer.notifications('lazy/events/changed').flatMap(({ changes }) => changes))
      .toContainEqual({ area: 'turn', task: task.id });
    expect(observer.notifications('lazy/progress/report')).toEqual([]);
  });
});

describe('a caller', () => {
  test('is who the connection says, and as the builder may do less', async () => {
    const { p, t } = await reuse();
    await p.lazy('daemon', 'start');
    const builder = new DaemonClient(createConnection(p.layout().socket));
    onTestFinished(() => builder.close());
    await builder.initialize('builder');

    await builder.request('lazy/tasks/create', { goal: 'G', code: t, actor: 'human' });
    expect((await p.lazy('show', t)).history[0]).toMatchObject({
      actor: 'builder',
      actorName: null,
    });
    await expect(builder.call('lazy/merge/accept', { task: t })).rejects.toMatchObject({
      code: 'not_allowed',
    });
    await expect(builder.initialize('human')).rejects.toThrow(/sent once/);
  });

  test('can repeat a request by its id, at once or after a restart, to no further effect', async () => {
    const { p } = await reuse();
    const create = (client) => client.call('lazy/tasks/create', { goal: 'Once', requestId: 'r1' });
    const client = await p.connect();
    const [first, second] = await Promise.all([create(client), create(client)]);
    await p.killDaemon();
    const again = await p.connect();

    expect([second, await create(again)]).toEqual([first, first]);
    expect(await p.lazy('list')).toHaveLength(1);
    await expect(
      again.call('lazy/turns/start', { task: 'once', requestId: 'r1' }),
    ).rejects.toMatchObject({
      code: 'request_id_reused',
    });
  });

  test('can store a prompt of exactly 2 MiB, and not one byte more', async () => {
    const { p, t } = await reuse();
    const client = await p.connect();
    const prompt = 'é'.repeat(LIMITS.text / 2);
    await expect(
      client.call('lazy/tasks/create', { goal: 'G', prompt: `${prompt}!` }),
    ).rejects.toThrow('The prompt is over the limit of 2 MiB.');
    await client.call('lazy/tasks/create', { code: t, goal: 'G', prompt });

    expect((await client.call('lazy/tasks/get', { task: t })).prompt === prompt).toBe(true);
  });

  test('gets results that fit their declarations, and pages that add up', async () => {
    const p = project({
      agent: `[ "$LAZY_TURN_KIND" = work ] || { echo Because; exit; }
        echo c > c; commit Add; lazy-agent call lazy_artifact_add '{"path": "c"}'
        lazy-agent call lazy_raise '{"blocking": false, "content": "Seen in passing"}'
        lazy-agent call lazy_report '{"sections": [{"kind": "how_to_verify", "body": "Read c."}]}'`,
      config: { serve: { services: { web: 3000 } } },
    });
    expect(await p.work('t')).toMatchObject({ problem: null });
    await p.lazy('ask', 't', '-m', 'Why?');
    await p.lazy('create', '--goal', 'One');
    await p.lazy('create', '--goal', 'Gone');
    await p.lazy('create', '--goal', 'Two', '--after', 'gone');
    // A task that waits for a closed one leaves a system message.
    await p.lazy('close', 'gone', '--yes', '--reason', 'Not wanted.');
    await expect.poll(() => p.lazy('messages'), { interval: 300 }).toMatchObject([{ id: 1 }]);
    const client = await p.connect();
    await client.call('lazy/memory/save', { name: 'tabs', body: 'Use tabs.' });
    await client.call('lazy/journal/add', { task: 't', body: 'Chosen.' });
    const [{ id }] = await client.all('lazy/raised/list', { task: 't' });
    const params = {
      task: 't',
      tasks: ['t'],
      file: 'c',
      side: 'new',
      id,
      artifact: 'c',
      thread: 1,
      message: 1,
    };

    const ofTeams = ['lazy/team/list', 'lazy/team/audit', 'lazy/settings/list'] as const;
    for (const [name, { effect, result }] of Object.entries(METHODS)) {
      if (effect === 'write' || name.startsWith('lazy/stream/')) continue;
      if (ofTeams.some((each) => each === name)) continue;
      // This needs an agent with an interactive mode, and is checked in test/hands-on/builder.
      if (name === 'lazy/builder/plan') continue;
      // These need a container, and are checked in test/hands-on.
      if (/^lazy\/(terminals\/(attach|wait)|forwards\/wait)$/.test(name)) continue;
      // These need a pairing, and are checked in test/hands-on/pair-on-host.
      if (['lazy/pairing/stopped', 'lazy/conversations/get'].includes(name)) continue;
      const own = {
        'lazy/attempts/check': { agents: [{ agent: 'script' }, { agent: 'missing' }] },
        'lazy/conversations/importable': { variables: { HOME: p.env.HOME } },
        'lazy/memory/get': { name: 'tabs' },
        'lazy/memory/versions': { name: 'tabs' },
        'lazy/messages/get': { id: 1 },
        'lazy/names/resolve': { names: ['t', id, 'nothing'] },
        'lazy/search/query': { query: 'Seen OR t' },
        'lazy/services/direct': { task: 't', service: 'web' },
        'lazy/system/leftovers': { kind: 'worktrees' },
        'lazy/why/line': { task: 't', file: 'c', line: 1 },
      };
      const answer = await client.request(name, own[name] ?? params);
      expect(result.parse(answer), name).toEqual(answer);
    }
    await client.call('lazy/team/enable', {});
    for (const name of ofTeams) {
      const answer = await client.call(name, {});
      expect(METHODS[name].result.parse(answer), name).toEqual(answer);
    }
    const codes = (await client.all('lazy/tasks/list', { limit: 1 })).map(({ code }) => code);
    expect(codes).toEqual(['t', 'one', 'two']);
  });
});

test('a stream waits for acknowledgements, and carries on over a new connection', async () => {
  const { p, t } = await reuse({ agent: 'seq 600000 > big; commit Add' });
  await p.work(t);
  const whole = await p.text('diff', t);
  const received = (raw) =>
    Buffer.concat(
      raw.notifications('lazy/stream/data').map(({ data }) => Buffer.from(data, 'base64')),
    );

  const first = await rawConnection(p);
  const { stream } = (await first.request('lazy/diff/patch', { task: t })).result;
  await first.request('lazy/stream/attach', { stream });
  await expect.poll(() => received(first).length).toBeGreaterThanOrEqual(2 ** 20);
  await p.lazy('list');
  expect(received(first).length).toBeLessThan(1.25 * 2 ** 20);
  first.socket.destroy();

  const second = await rawConnection(p);
  await second.request('lazy/stream/attach', { stream, offset: 1000 });
  await expect
    .poll(() => {
      second.send({
        method: 'lazy/stream/ack',
        params: { stream, offset: 1000 + received(second).length },
      });
      return second.notifications('lazy/stream/close');
    })
    .toEqual([{ stream }]);
  expect(received(second).toString() === whole.slice(1000)).toBe(true);
});
