import { expect, test } from 'vitest';
import { MOST_DRAFT_BOXES, tickKey } from '../../shared/drafts';
import { ADDS_C } from '../support/project';
import { reusedProject } from '../support/reused-project';

const reuse = reusedProject();
const p = reuse.project;

async function reviewed(agent = ADDS_C) {
  const { t: task } = await reuse({ agent });
  const client = await p.connect();
  const created = await client.call('lazy/tasks/create', { code: task, goal: 'T' });
  const settled = () => client.call('lazy/tasks/wait', { tasks: [task] });
  await client.call('lazy/turns/start', { task });
  await settled();
  return {
    task,
    client,
    created,
    settled,
    save: (box: string, text: string) => client.call('lazy/drafts/save', { task, box, text }),
    async boxes() {
      const drafts = await client.all('lazy/drafts/list', { task });
      return Object.fromEntries(drafts.map(({ box, text }) => [box, text]));
    },
    async unblock(message?: string) {
      await client.call('lazy/turns/unblock', { task, message });
      await settled();
    },
  };
}

test('each box is saved on its own, outlives the daemon, and has a named limit', async () => {
  const { task, client, save, boxes } = await reviewed();
  const otherTab = await p.connect();
  const place = { file: 'c', side: 'new', line: 1, caret: 2 } as const;
  await save('feedback', 'Half a');
  await otherTab.call('lazy/drafts/save', { task, box: 'c:1', text: 'Why?', place });
  await save('gone', 'Never mind');
  await save('gone', ' ');
  expect(await boxes()).toEqual({ feedback: 'Half a', 'c:1': 'Why?' });

  for (let box = 1; box < MOST_DRAFT_BOXES; box += 1) await save(`box ${box}`, 'x');
  await expect(save('one more', 'x')).rejects.toMatchObject({
    code: 'too_many_drafts',
    message: expect.stringMatching(/"one more".*200/),
  });
  await save('box 1', 'reworded');
  await save('accept_reason', 'Fine');

  client.close();
  await p.killDaemon();
  const drafts = await (await p.connect()).all('lazy/drafts/list', { task });
  expect(drafts).toHaveLength(MOST_DRAFT_BOXES + 2);
  expect(drafts[1]).toMatchObject({ box: 'c:1', text: 'Why?', place });
});

test('the feedback draft goes only with an unblock of its own', async () => {
  const { task, client, save, boxes, unblock, settled } = await reviewed();
  await save('feedback', 'My draft');
  await save('c:1', 'Why?');

  await client.call('lazy/drafts/keep', { task, message: 'From the ask box' });
  await unblock('From the ask box');
  const lines = { file: 'c', line: 1 };
  await client.call('lazy/threads/post', { task, intent: 'comment', body: 'Odd', lines });
  await unblock();
  await client.call('lazy/sync/run', { task, message: 'With a sync' });
  await settled();
  expect(await boxes()).toEqual({ feedback: 'My draft', 'c:1': 'Why?' });

  await unblock('From a terminal');
  expect(await boxes()).toEqual({ 'c:1': 'Why?' });
});

test('a failed launch keeps the draft, and so does an edit before the launch', async () => {
  const { task, client, save, boxes, unblock, settled } = await reviewed();
  await save('feedback', 'First');
  p.configure({ agent: { agent_id: 'script', effort: 'no such effort' } });
  await expect(unblock('First')).rejects.toMatchObject({ name: 'Refusal' });
  expect(await boxes()).toEqual({ feedback: 'First' });

  await save('feedback', 'A second thought');
  p.configure({ agent: { effort: 'low' } });
  await client.call('lazy/turns/resume', { task });
  await settled();
  expect(await boxes()).toEqual({ feedback: 'A second thought' });
});

test('the accept reason goes when the accept lands, and not when it is refused', async () => {
  const { task, client, save, boxes } = await reviewed();
  await save('accept_reason', 'Good');
  await expect(client.call('lazy/merge/accept', { task, head: '0000000' })).rejects.toThrow();
  expect(await boxes()).toEqual({ accept_reason: 'Good' });
  await client.call('lazy/merge/accept', { task, reason: 'Good' });
  expect(await boxes()).toEqual({});
});

test('a tick holds until its file changes, and never disturbs another', async () => {
  const { task, client, unblock } = await reviewed(`echo same > d; ${ADDS_C}`);
  const fileTicks = async () =>
    (await client.all('lazy/diff/files', { task })).map(
      ({ path, oldBlob, newBlob }) => ({ kind: 'file', path, oldBlob, newBlob }) as const,
    );
  const held = async () => new Set((await client.all('lazy/drafts/ticks', { task })).map(tickKey));
  const step = { kind: 'step', text: 'Run the tests' } as const;
  for (const tick of [...(await fileTicks()), step]) {
    await client.call('lazy/drafts/tick', { task, tick });
  }
  await unblock('More');

  const ticks = await held();
  const viewed = (await fileTicks()).filter((tick) => ticks.has(tickKey(tick)));
  expect(viewed.map(({ path }) => path)).toEqual(['d']);
  expect(ticks.has(tickKey(step))).toBe(true);
  expect(ticks.has(tickKey({ ...step, text: 'Run all the tests' }))).toBe(false);

  await client.call('lazy/drafts/tick', { task, tick: step, ticked: false });
  expect([...ticks].filter((key) => key !== tickKey(step))).toEqual([...(await held())]);
});
