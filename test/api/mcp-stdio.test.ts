import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../shared/limits';
import { mcpClient } from '../support/mcp-client';
import { CLI, textOf } from '../support/project';
import { suiteProject } from '../support/suite-project';

const p = suiteProject({
  agent: `[ $LAZY_TURN_KIND != ask ] || { echo asked > "$HOME/asked"; await_file answer; echo Because.; }`,
});

const request = (id: number | string, method: string, params?: unknown) =>
  JSON.stringify({ jsonrpc: '2.0', id, method, params });
const toolCall = (id: number | string, name: string, input: object = {}) =>
  request(id, 'tools/call', { name, arguments: input });

/** A call that is under way in the daemon, and stays so until `release`. */
async function slowCall<Call>(code: string, call: (input: object) => Call) {
  const task = await p.work(code);
  const answer = call({ task_id: code, question: 'Why?' });
  await expect.poll(() => textOf(p.homeFile(task, 'asked'))).not.toBe('');
  return { answer, release: () => p.release(task, 'answer') };
}

function rawServer() {
  const child = spawn(process.execPath, [CLI, 'mcp'], { cwd: p.root, env: p.env });
  onTestFinished(() => void child.kill());
  const heard: { id: unknown }[] = [];
  createInterface({ input: child.stdout }).on('line', (line) => heard.push(JSON.parse(line)));
  const exited = new Promise((done) => child.once('close', done));
  return { child, heard, exited, send: (line: string) => child.stdin.write(`${line}\n`) };
}

test('the official client starts the daemon, lists the tools and calls them as the builder', async () => {
  await p.lazy('create', '--goal', 'G', '--code', 'first');
  await p.lazy('daemon', 'stop');
  const builder = await mcpClient(p);

  expect(builder.client.getServerVersion()).toMatchObject({ name: 'lazy' });
  expect(builder.client.getInstructions()).toContain('you are the builder');
  expect(await builder.client.ping()).toEqual({});
  expect(await builder.toolNames()).toEqual(expect.arrayContaining(['lazy_list', 'lazy_accept']));
  expect(await builder.call('lazy_list')).toMatchObject({ items: [{ code: 'first' }] });
  await builder.call('lazy_create', { goal: 'H', code: 'second', parent: 'main' });
  expect((await p.lazy('show', 'second')).history).toMatchObject([{ actor: 'builder' }]);

  expect(await builder.refusal('lazy_commit', { message: 'M' })).toContain('not found');
  expect(await builder.refusal('lazy_show', { task_id: 5 })).toContain('task_id');
  await expect(builder.client.listResources()).rejects.toMatchObject({ code: -32601 });
  expect(builder.errors).toEqual([]);
});

test('a slow call holds up no other', async () => {
  const builder = await mcpClient(p);
  const { answer, release } = await slowCall('slow', (input) => builder.call('lazy_ask', input));

  const codes = ['first', 'second', 'slow', 'first'];
  const shown = await Promise.all(
    codes.map((code) => builder.call('lazy_show', { task_id: code })),
  );
  expect(shown.map(({ code }) => code)).toEqual(codes);
  release();
  expect((await answer).answer).toMatch(/^Because\./);
});

test('a cancelled call is never answered, and the command ends with its input', async () => {
  const { send, heard, child, exited } = rawServer();
  const { release } = await slowCall('dropped', (input) => send(toolCall('a', 'lazy_ask', input)));
  const params = { requestId: 'a' };
  send(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/cancelled', params }));
  send(request('b', 'ping'));
  await expect.poll(() => heard).toHaveLength(1);
  release();
  await expect.poll(() => p.text('threads', 'dropped')).toContain('Because.');

  child.stdin.end();
  expect(await exited).toBe(0);
  expect(heard).toEqual([{ jsonrpc: '2.0', id: 'b', result: {} }]);
});

test('a call that the daemon dies under says so, and the next one starts another', async () => {
  const builder = await mcpClient(p);
  const { answer, release } = await slowCall('cut', (input) => builder.refusal('lazy_ask', input));
  await p.killDaemon();
  expect(await answer).toContain('may have taken effect');
  release();

  expect(await builder.call('lazy_show', { task_id: 'first' })).toMatchObject({ code: 'first' });
  await p.lazy('daemon', 'restart', '--yes');
  expect(await builder.toolNames()).toContain('lazy_show');
  expect(builder.errors).toEqual([]);
});

test('each piped line gets its answer, whatever is wrong with those before it', async () => {
  const lines = [
    ...['{not json', '', '42', '[]', '"x"'.padEnd(LIMITS.protocolMessage + 1)],
    request(1, 'tools/list', 'text'),
    request(2, 'tools/list', { _meta: 7 }),
    request(3, 'no/such'),
    JSON.stringify({ jsonrpc: '2.0', id: 9, result: {} }),
    `[${request(4, 'ping')}, {"jsonrpc": "2.0", "method": "notifications/initialized"}]\r`,
    toolCall(5, 'lazy_show', { task_id: 'first' }),
  ];
  const { code, stdout } = await p.run(['mcp'], { input: lines.join('\n') });

  const answers = stdout
    .trimEnd()
    .split('\n')
    .flatMap((line) => JSON.parse(line));
  expect(answers.map(({ id, error }) => `${id} ${error?.code ?? 'result'}`).sort()).toEqual([
    ...['1 -32600', '2 -32602', '3 -32601', '4 result', '5 result'],
    ...['null -32600', 'null -32600', 'null -32600', 'null -32700'],
  ]);
  expect(code).toBe(0);
});

test('outside a project the handshake fails with the reason', async () => {
  await expect(mcpClient({ root: p.box.folder, env: p.env })).rejects.toThrow(/git repository/);
});

test("the relay's method is not open to a person's connection", async () => {
  const call = (await p.connect()).call('lazy/mcp/request', { method: 'tools/list' });
  await expect(call).rejects.toMatchObject({ code: 'not_allowed' });
});
