import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopDaemon } from '../../server/client/stop-daemon';
import { textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { drivenProject } from './driven-project';

/** Two accepts are queued, and the first is in a check that lasts until `pass` is called. */
async function heldInCheck() {
  const p = await drivenProject();
  const [runs, gate] = ['runs', 'gate'].map((name) => join(p.box.folder, name));
  const check = `echo >> ${runs}; until [ -e ${gate} ]; do sleep 0.05; done`;
  for (const code of ['one', 'two']) await p.worked(code);
  p.configure({ automation: { accept_check: check } });
  for (const code of ['one', 'two']) {
    p.call('merge/accept', code).catch(() => 'The daemon is about to go.');
    await expect.poll(async () => (await p.show(code)).status).toBe('merging');
  }
  return {
    ...p,
    checkRuns: (count: number) => expect.poll(() => textOf(runs).length).toBe(count),
    pass: () => writeFiles('/', { [gate]: '' }),
  };
}

test('an orderly shutdown uses up no attempt, and the queue keeps its order', async () => {
  const p = await heldInCheck();
  for (let run = 1; run <= 4; run += 1) {
    await p.checkRuns(run);
    await stopDaemon(p.layout());
    await p.connect();
  }
  p.pass();
  expect(await p.lazy('wait', 'two')).toMatchObject({ status: 'complete' });
  expect(p.git('log', '--format=%s')).toBe('Do two\nDo one\nFirst commit');
});

test("someone else's lock stays, is not overtaken, and ends in a message", async () => {
  const p = await heldInCheck();
  await p.checkRuns(1);
  await p.killDaemon();
  const lock = join(p.root, '.git/index.lock');
  writeFiles('/', { [lock]: '' });
  p.pass();

  const client = await p.connect();
  const one = await client.call('lazy/tasks/wait', { tasks: ['one'] });
  // Had it run while the first one awaited a retry, it would have met the lock too.
  const two = await client.call('lazy/tasks/get', { task: 'two' });
  expect(two).toMatchObject({ status: 'merging', problem: null });
  expect(one).toMatchObject({ status: 'blocked', problem: { code: 'checkout_locked' } });
  expect(existsSync(lock)).toBe(true);
  const unread = async () => (await client.call('lazy/messages/list', {})).items;
  expect(await unread()).toMatchObject([
    { task: 'one', message: expect.stringContaining('3 automatic'), remedy: { files: [lock] } },
  ]);

  rmSync(lock);
  await client.call('lazy/merge/accept', { task: 'one' });
  expect(p.git('log', '--format=%s')).toBe('Do one\nDo two\nFirst commit');
  expect(await unread()).toEqual([]);
});
