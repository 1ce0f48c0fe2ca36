import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { ASKS_ONCE } from '../support/asks-the-model';
import { shellAgent } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { ANSWER_TOKENS, modelProject, untilWaiting } from './limited-project';

test('a queued task keeps the reason of its stop, and leaves a parent that ends', async () => {
  const p = await drivenProject({
    config: { agents: { slow: shellAgent('await_file go') }, limits: { max_concurrent_tasks: 1 } },
  });
  await p.worked('t');
  await p.worked('parent');
  const holder = await p.start('holder', '--agent', 'slow');
  await p.call('turns/resume', 't');
  await p.call('tasks/stop', 't', { reason: 'The wrong file' });
  await p.call('turns/unblock', 't', { message: 'First words' });
  await p.call('turns/unblock', 't', { message: 'Second words' });

  await p.create('sub', 'parent');
  await p.call('turns/start', 'sub');
  const { commit } = await p.call('merge/accept', 'parent');
  await expect
    .poll(() => p.show('sub'))
    .toMatchObject({ parent: null, target: 'main', waiting: { position: 2 } });

  p.release(holder, 'go');
  expect(await p.rested('sub')).toMatchObject({ status: 'blocked', base: commit, problem: null });
  const prompt = p.prompt(await p.rested('t'), 2);
  for (const words of ['The wrong file', 'First words', 'Second words']) {
    expect(prompt).toContain(words);
  }
});

test('feedback that was refused goes with a resume, also when a reminder is waiting', async () => {
  const { p, model } = await modelProject('', { limits: { task_tokens: ANSWER_TOKENS } });
  const script = `[ "$turn" != 1 ] || { ${ASKS_ONCE}; echo x > left; exit; }; commit Left`;
  const settings = { endpoint: model.url, env: { TAKES_NUDGES: '1' } };
  p.configure({ agents: { nudged: shellAgent(script, settings) } });
  await p.start('t', '--agent', 'nudged');
  await untilWaiting(p, 't', { reason: 'budget' });
  const { remedy } = await p.refusal('unblock', 't', '-m', 'Kept words', '--agent', 'nobody');
  expect(remedy.next).toContain('goes with the next turn ("lazy resume t")');

  await p.lazy('resume', 't');
  await p.lazy('config', 'set', 'limits.task_tokens', '6000');
  await untilWaiting(p, 't', null);
  expect(p.prompt(await p.settled('t'), 2)).toContain('Kept words');
});

test('under a spent budget an automatic sync starts no turn, and one that is asked for waits', async () => {
  const { p } = await modelProject('ask; echo "$LAZY_TASK" > c; commit Add', {
    limits: { task_tokens: ANSWER_TOKENS },
    daemon: { auto_sync: 'always' },
  });
  await p.work('t');
  await p.work('first');
  await p.lazy('accept', 'first', '--yes');
  await expect
    .poll(() => p.lazy('show', 't'), { interval: 300 })
    .toMatchObject({
      ...{ status: 'blocked', turnCount: 1 },
      problem: { message: expect.stringContaining('because a token budget is spent') },
    });

  await p.lazy('sync', 't');
  await untilWaiting(p, 't', { reason: 'budget' });
  await p.lazy('stop', 't');
  await p.lazy('sync', 't', '--abort');
  expect(await p.lazy('show', 't')).toMatchObject({ status: 'blocked', turnCount: 1 });
});

test('a subtask whose slot comes while its parent is being accepted starts afterwards', async () => {
  const p = await drivenProject({
    config: { agents: { slow: shellAgent('await_file go') }, limits: { max_concurrent_tasks: 1 } },
  });
  const gate = join(p.box.folder, 'gate');
  p.configure({ automation: { accept_check: `until [ -e ${gate} ]; do sleep 0.05; done` } });
  await p.worked('parent');
  await p.start('holder', '--agent', 'slow');
  await p.create('sub', 'parent');
  await p.call('turns/start', 'sub');
  const accepted = p.call('merge/accept', 'parent');
  await expect.poll(async () => (await p.show('parent')).status).toBe('merging');
  await p.call('tasks/stop', 'holder');
  await expect.poll(async () => (await p.show('sub')).waiting).toBeNull();

  writeFiles('/', { [gate]: '' });
  const { commit } = await accepted;
  expect(await p.rested('sub')).toMatchObject({ status: 'blocked', parent: null, base: commit });
});
