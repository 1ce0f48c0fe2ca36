import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ProjectLayout } from '../../server/home/layout';
import { OutputLogs } from '../../server/turns/output-log';
import type { OutputPlace } from '../../shared/protocol/turns';
import { temporaryFolder } from '../support/sandbox';

test('a log rotates at its limit, and a watcher that keeps up misses nothing across the change', async () => {
  const layout = new ProjectLayout(temporaryFolder(), 'project' as never);
  const logs = new OutputLogs(layout);
  const writer = logs.writer('task' as never);
  const pieces = Array.from(
    { length: 14 },
    (_, index) => `${String(index).padEnd(2 ** 20 - 1, '.')}\n`,
  );
  const unwritten = [...pieces];
  const more = async () => {
    const piece = unwritten.shift();
    if (piece !== undefined) writer.write(piece);
    return piece !== undefined;
  };

  const seen = [];
  for await (const chunk of logs.follow('task' as never, more)) seen.push(chunk);
  writer.close();

  expect(Buffer.concat(seen).toString() === pieces.join('')).toBe(true);
  const folder = layout.taskFolder('task' as never);
  expect(
    readdirSync(folder).map((name) => [name, statSync(join(folder, name)).size / 2 ** 20]),
  ).toEqual([
    ['output.log', 2],
    ['output.log.1', 4],
  ]);
});

test("a line of traffic waits for the agent's line to end, but not for ever", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const layout = new ProjectLayout(temporaryFolder(), 'project' as never);
  const writer = new OutputLogs(layout).writer('task' as never);
  const log = () => readFileSync(join(layout.taskFolder('task' as never), 'output.log'), 'utf8');
  writer.noteTraffic('one');
  writer.write('Let me');
  writer.noteTraffic('two');
  writer.write(' look.\nWait');
  writer.noteTraffic('three');
  vi.advanceTimersByTime(1000);
  expect(log()).toBe('[proxy] one\nLet me look.\n[proxy] two\nWait\n[proxy] three\n');
  writer.write('Done');
  writer.noteTraffic('four');
  writer.close();
  expect(log()).toMatch(/Done\n\[proxy\] four\n$/);
});

test('a watcher that comes back carries on where it was, even across a rotation', async () => {
  const logs = new OutputLogs(new ProjectLayout(temporaryFolder(), 'project' as never));
  const task = 'task' as never;
  const writer = logs.writer(task);
  async function watch(wanted?: OutputPlace) {
    const from = await logs.locate(task, wanted);
    const chunks = [];
    for await (const chunk of logs.follow(task, async () => false, from)) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    return { text: bytes.toString(), end: { ...from, offset: from.offset + bytes.length } };
  }

  const beforeAnyOutput = await watch();
  writer.write('one é\n');
  const first = await watch(beforeAnyOutput.end);
  writer.write('two\n');
  const second = await watch(first.end);
  writer.write(`${'.'.repeat(4 * 2 ** 20 - 12)}\n`);
  const full = await watch(second.end);
  writer.write('three\n');
  const rotated = await watch(full.end);
  const readAcross = await watch({ ...full.end, offset: full.end.offset + 3 });
  const unknown = await watch({ log: 'gone', offset: 2 });
  writer.close();

  expect([first, second, rotated, readAcross, unknown].map(({ text }) => text)).toEqual([
    'one é\n',
    'two\n',
    'three\n',
    'ee\n',
    'three\n',
  ]);
  expect(rotated.end.log).not.toBe(full.end.log);
});
