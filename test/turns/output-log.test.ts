import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ProjectLayout } from '../../server/home/layout';
import { OutputLogs } from '../../server/turns/output-log';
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
