import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FEEDBACK_BOX } from '../../shared/drafts';
import { textOf } from '../support/project';
import { directedProject } from './directed-project';

const run = (script: string) => `\nRUN ${script}\n`;

test('an agent takes its subtasks from creation to their end within one turn', async () => {
  const p = await directedProject();
  const boss = await p.director('boss');
  const created = await boss.call('create', { goal: 'One', prompt: 'To be said', review: 'off' });
  expect(created).toMatchObject({ code: 'one', status: 'backlog', parent: 'boss' });
  expect(await p.show('one')).toMatchObject({ status: 'backlog', review: null });
  await boss.call('edit', { task_id: 'one', prompt: run('echo one > a; commit One') });
  await boss.call('create', {
    goal: 'Two',
    parent: 'boss',
    prompt: run('echo two > a; commit Two'),
  });
  await boss.call('create', { goal: 'Three', prompt: run('echo 1 > c; await_file never') });
  for (const code of ['one', 'two', 'three']) await boss.call('start', { task_id: code });
  for (const code of ['one', 'two']) await p.rested(code);

  await boss.call('unblock', { task_id: 'one', feedback: run('echo 1 > more; commit More') });
  await p.rested('one');
  expect(await boss.call('accept', { task_id: 'one' })).toMatchObject({ accepted: 'one' });
  await expect.poll(async () => (await p.show('two')).behind).toBe(1);
  expect(await boss.call('sync', { task_id: 'two' })).toMatchObject({
    outcome: 'resolving',
    conflicts: ['a'],
  });
  await p.rested('two');
  await boss.call('accept', { task_id: 'two' });

  await expect.poll(() => textOf(join(p.layout().worktree('three'), 'c'))).toBe('1\n');
  expect(await boss.says('ask', { task_id: 'three', question: 'Why?' })).toContain('is working');
  expect(await boss.call('stop', { task_id: 'three', reason: 'Wrong path' })).toMatchObject({
    status: 'blocked',
  });
  expect(await boss.call('resume', { task_id: 'three' })).toMatchObject({ status: 'working' });
  expect(await boss.says('reject', { task_id: 'three' })).toContain('With allow_dirty');
  const rejected = await boss.call('reject', { task_id: 'three', allow_dirty: true, reason: 'No' });
  expect(rejected).toMatchObject({ status: 'abandoned', kept_uncommitted_files: 1 });

  expect(await boss.end()).toMatchObject({ status: 'blocked', turnCount: 1 });
  expect(await p.changed('boss')).toEqual(['a', 'more']);
  expect(p.git('show', 'lazy/boss:a')).toBe('resolved');
  const byBoss = { actor: 'agent', actorName: 'agent of boss' };
  expect((await p.show('one')).history[0]).toMatchObject({ to: 'backlog', ...byBoss });
  expect((await p.call('turns/list', 'one')).items[2]).toMatchObject({ number: 2, ...byBoss });
  expect(await p.text('show', 'three')).toMatch(/Rejected: No\s+Decided by the agent of boss\./);
});

test('an agent reaches neither itself, nor a stranger, nor the subtasks of its subtasks', async () => {
  const p = await directedProject();
  const boss = await p.director('boss');
  await p.create('stranger');
  await p.did('child', 'echo 1 > c', 'boss');
  await p.did('grandchild', 'echo 1 > g', 'child');

  const more = { goal: 'Other', feedback: 'More', question: 'Why?' };
  for (const name of 'start edit unblock resume stop ask review sync reject close'.split(' ')) {
    for (const task_id of ['boss', 'grandchild']) {
      expect(await boss.says(name, { task_id, ...more }), name).toContain(
        'is not a direct subtask',
      );
    }
  }
  for (const parent of ['stranger', 'child', 'main']) {
    expect(await boss.says('create', { goal: 'G', parent })).toContain('is not your task');
  }
  expect(await boss.says('reopen', { task_id: 'child' })).toContain('not found');

  // Closing a subtask hands its own subtasks up, although the new parent's lane is taken.
  await boss.call('close', { task_id: 'child' });
  expect(await p.show('grandchild')).toMatchObject({ parent: 'boss' });
  await boss.call('accept', { task_id: 'grandchild' });
  expect(await p.changed('boss')).toEqual(['g']);
});

test('an agent has its subtask questioned and reviewed, and cannot pass over the findings', async () => {
  const p = await directedProject();
  const boss = await p.director('boss');
  const child = await p.did('child', 'echo 1 > c', 'boss');
  // The caller holds the only slot, so a call that waited for another would never return.
  p.configure({ limits: { max_concurrent_tasks: 1 } });

  const { answer } = await boss.call('ask', { task_id: 'child', question: 'Why?' });
  expect(answer).toMatch(/^Because\. .*lazy_create not found/);
  expect(await boss.call('review', { task_id: 'child' })).toMatchObject({
    ...{ verdict: 'needs_work', holds_accept: true },
    findings: [{ body: 'Off by one' }],
  });
  const refusal = await boss.says('accept', { task_id: 'child', allowReviewIssues: true });
  expect(refusal).toContain('Only a person can accept in spite of them');

  await boss.call('unblock', { task_id: 'child', feedback: run('echo 2 > c; commit Fix') });
  await p.rested('child');
  expect(p.prompt(child, 4)).toContain('Off by one');
  await boss.call('accept', { task_id: 'child' });
});

test("an agent's unblock leaves a person's review as it is, and their stop holds", async () => {
  const p = await directedProject();
  const boss = await p.director('boss');
  const child = await p.did('child', 'echo 1 > c', 'boss');
  const body = 'Half a thought';
  await p.call('threads/post', 'child', { intent: 'comment', body, prose: { quote: 'Done' } });
  await p.call('drafts/save', 'child', { box: FEEDBACK_BOX, text: 'Unsent' });

  await boss.call('unblock', { task_id: 'child', feedback: run('echo 2 > c; commit More') });
  await p.rested('child');
  expect(p.prompt(child, 2)).not.toMatch(/Half a thought|Unsent/);
  expect(JSON.stringify(await p.call('drafts/list', 'child'))).toContain('Unsent');
  expect(await p.call('diff/files', 'child')).toMatchObject({ reviewed: null });
  expect(await boss.says('accept', { task_id: 'child' })).toContain('1 comment');

  // Feedback that the agent could not send does not turn a person's resume into their unblock.
  await boss.call('unblock', { task_id: 'child', feedback: run('await_file never') });
  await expect.poll(() => textOf(p.homeFile(child, 'prompt-3'))).not.toBe('');
  expect(await boss.says('unblock', { task_id: 'child', feedback: run('true') })).toContain(
    'is saved',
  );
  await p.call('tasks/stop', 'child', { reason: 'Let me look' });
  for (const name of ['resume', 'unblock', 'sync']) {
    expect(await boss.says(name, { task_id: 'child', feedback: 'Go on' })).toContain(
      'A person has stopped child: Let me look',
    );
  }
  await p.call('turns/resume', 'child');
  await p.rested('child');
  expect(p.prompt(child, 4)).not.toMatch(/Half a thought|Go on/);

  expect(await p.call('diff/files', 'child')).toMatchObject({ reviewed: null });
  await p.call('turns/unblock', 'child', { message: run('true') });
  await p.rested('child');
  expect(p.prompt(child, 5)).toContain(body);
});
