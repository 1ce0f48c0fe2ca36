import { createConnection } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { DaemonClient } from '../../server/client/daemon-client';
import { refusalOf } from '../git/project';
import { mcpClient } from '../support/mcp-client';
import type { ProjectOptions } from '../support/project';
import { directedProject } from './directed-project';

async function withBuilder(options?: ProjectOptions) {
  const p = await directedProject(options);
  const builder = await mcpClient(p);

  /** The push-back on a call, and that call with its code. */
  async function pushedBack(name: string, input: object) {
    const text = await builder.refusal(name, input);
    const [, level, code] = /needed \((\w+)\)[^]*confirmation_code "(\w+)"/.exec(text) ?? [];
    if (code === undefined) throw new Error(`${name} was refused outright: ${text}`);
    return { text, level, confirmed: { ...input, confirmation_code: code } };
  }
  async function insist(name: string, input: object) {
    const { level, confirmed } = await pushedBack(name, input);
    return { level, ...(await builder.call(name, confirmed)) };
  }
  return { p, builder, pushedBack, insist };
}

test('the builder creates, starts and accepts a small task without being asked twice', async () => {
  const { p, builder } = await withBuilder();
  const prompt = 'RUN seq 20 > c; commit Add';
  expect(await builder.call('lazy_create', { goal: 'Small', prompt })).toMatchObject({
    ...{ code: 'small', status: 'backlog', target: 'main' },
  });
  expect(await builder.refusal('lazy_edit', { task_id: 'small' })).toContain('nothing to change');
  await builder.call('lazy_start', { task_id: 'small' });
  await p.rested('small');
  const { commit } = await builder.call('lazy_accept', { task_id: 'small', reason: 'Read it' });
  expect(p.git('rev-parse', 'main')).toBe(commit);
  expect((await p.show('small')).history.at(-1)).toMatchObject({
    to: 'complete',
    actor: 'builder',
  });
});

test('a code accepts one task at one head, for the builder that was given it', async () => {
  const { p, builder, pushedBack } = await withBuilder();
  await p.did('large', 'seq 501 > c');
  await p.did('middling', 'seq 21 > d');
  const before = p.git('rev-parse', 'main');
  const large = { task_id: 'large' };

  const first = await pushedBack('lazy_accept', large);
  expect(first).toMatchObject({
    level: 'stern',
    text: expect.stringContaining('501 changed lines in 1 file'),
  });
  const stranger = await mcpClient(p);
  expect(await stranger.refusal('lazy_accept', first.confirmed)).toContain('not given to you');
  expect(
    await pushedBack('lazy_accept', { ...first.confirmed, task_id: 'middling' }),
  ).toMatchObject({
    ...{ level: 'light', text: expect.stringContaining('was for another call') },
  });
  const second = await pushedBack('lazy_accept', first.confirmed);
  expect(second.text).toContain('has been used');
  expect(await builder.refusal('lazy_close', second.confirmed)).toContain('was for another call');

  // What replaces the confirmed change is asked about, even if it is too small to need a code.
  const third = await pushedBack('lazy_accept', large);
  await builder.call('lazy_unblock', { ...large, feedback: '\nRUN echo other > c; commit Less' });
  await p.rested('large');
  const fourth = await pushedBack('lazy_accept', third.confirmed);
  expect(fourth.text).toContain('has changed since');
  expect(p.git('rev-parse', 'main')).toBe(before);

  await builder.call('lazy_accept', fourth.confirmed);
  await builder.call(
    'lazy_accept',
    (await pushedBack('lazy_accept', { task_id: 'middling' })).confirmed,
  );
  expect(p.git('diff', '--name-only', before, 'main')).toBe('c\nd');
});

test('gates come before the question, and what is left to a person stays so', async () => {
  const { p, builder, pushedBack, insist } = await withBuilder({
    config: { permissions: { protected: ['a'] } },
  });
  await p.did('tests', 'seq 200 > a');
  await p.did('image', 'seq 200 > Dockerfile.lazy');
  const outright = async (input: object) => {
    const text = await builder.refusal('lazy_accept', input);
    expect(text).not.toContain('confirmation_code');
    return text;
  };

  expect(await outright({ task_id: 'tests' })).toContain(
    'Name those that are needed in approved_files',
  );
  for (const approved_files of [[], ['Dockerfile.lazy'], ['./Dockerfile.lazy']]) {
    expect(await outright({ task_id: 'image', approved_files })).toContain(
      'only a person can approve',
    );
  }
  const { text, confirmed } = await pushedBack('lazy_accept', {
    task_id: 'tests',
    approved_files: ['a'],
  });
  expect(text).toContain('approve the change to 1 protected file: a');
  expect(await p.show('tests')).toMatchObject({ status: 'conflict' });

  p.configure({ protection: { protected_branches: ['main'] } });
  expect(await outright({ ...confirmed, passphrase: 'guess' })).toContain(
    'only a person can accept',
  );
  p.configure({ protection: { protected_branches: [] } });
  await builder.call('lazy_accept', confirmed);

  await p.call('protected/decide', 'image', { files: ['Dockerfile.lazy'], decision: 'approved' });
  expect(await insist('lazy_accept', { task_id: 'image' })).toMatchObject({
    level: 'standard',
    accepted: 'image',
  });
});

test('the builder is asked about the parent while other work goes on in subtasks', async () => {
  const { p, builder, pushedBack } = await withBuilder();
  await p.create('release');
  await builder.call('lazy_create', { goal: 'Part', parent: 'release' });
  expect(await builder.refusal('lazy_create', { goal: 'G', code: 'part' })).toContain(
    'in the backlog already',
  );

  const { text, confirmed } = await pushedBack('lazy_create', { goal: 'Loose' });
  expect(text).toContain('- release, with 1 open subtask: "Do release"');
  expect((await p.call('tasks/list', '')).items).toHaveLength(2);
  expect(await builder.call('lazy_create', confirmed)).toMatchObject({
    code: 'loose',
    parent: null,
  });
  await builder.call('lazy_create', { goal: 'Named', parent: 'main' });

  await p.call('tasks/close', 'part');
  await builder.call('lazy_create', { goal: 'Unasked' });
});

test('ending, moving and reopening are confirmed by what is at stake', async () => {
  const { p, builder, pushedBack, insist } = await withBuilder();
  await p.did('work', 'echo 1 > c');
  await p.did('other', 'echo 1 > d');

  expect(await builder.call('lazy_clone', { task_id: 'work', code: 'copy' })).toMatchObject({
    goal: 'Do work',
  });
  expect(await builder.call('lazy_reparent', { task_id: 'copy', parent: 'work' })).toMatchObject({
    parent: 'work',
  });
  expect(await pushedBack('lazy_reject', { task_id: 'work' })).toMatchObject({
    ...{ level: 'stern', text: expect.stringContaining('- 1 open subtask') },
  });
  expect(await builder.refusal('lazy_reparent', { task_id: 'work', parent: 'copy' })).toContain(
    'is below',
  );
  expect(await insist('lazy_close', { task_id: 'copy' })).toMatchObject({
    level: 'light',
    status: 'abandoned',
  });
  expect(await builder.refusal('lazy_close', { task_id: 'copy' })).toContain('cannot be closed');

  p.git('branch', 'side');
  const toSide = await pushedBack('lazy_reparent', { task_id: 'work', parent: 'side' });
  expect(await insist('lazy_reparent', { ...toSide.confirmed, parent: 'other' })).toMatchObject({
    ...{ level: 'standard', parent: 'other', outcome: 'moved' },
  });
  expect(await insist('lazy_redo', { task_id: 'work', reason: 'Too slow.' })).toMatchObject({
    ...{ level: 'standard', code: 'work-redo', status: 'backlog', replaced: 'work' },
  });
  expect(await p.text('threads', 'work')).toMatch(
    /work is abandoned · .*\n +Closed: To be redone: Too slow\./,
  );
  expect(await insist('lazy_reopen', { task_id: 'work' })).toMatchObject({
    level: 'light',
    status: 'blocked',
  });
  await builder.call('lazy_accept', { task_id: 'work' });
  expect(await insist('lazy_reopen', { task_id: 'work' })).toMatchObject({
    level: 'standard',
    status: 'blocked',
  });

  p.git('branch', 'theirs', 'lazy/other');
  expect(await builder.call('lazy_link', { branch: 'theirs' })).toMatchObject({
    status: 'blocked',
  });
  expect(await p.changed('theirs')).toEqual(['c', 'd']);
});

test("the builder promotes raised items, but replaces no person's decision", async () => {
  const { p, builder, insist } = await withBuilder();
  const raise = (blocking: boolean, content: string) =>
    `tool raise '${JSON.stringify({ blocking, content })}'`;
  await p.did(
    'work',
    [raise(false, 'Tidy up'), raise(true, 'Migrate'), raise(true, 'Rename'), 'echo 1 > c'].join(
      '; ',
    ),
  );
  const [tidy, migrate, rename] = (await p.call('raised/list', 'work')).items.map(({ id }) => ({
    item_id: id,
  }));

  expect(await builder.call('lazy_raised_promote', tidy)).toMatchObject({
    code: 'tidy-up',
    parent: null,
  });
  expect(await builder.refusal('lazy_raised_promote', tidy)).toContain(
    'has become the task tidy-up',
  );
  expect(await insist('lazy_raised_promote', { ...migrate, as: 'subtask' })).toMatchObject({
    ...{ level: 'standard', status: 'backlog', parent: 'work' },
  });
  await p.client.call('lazy/raised/decide', { id: rename!.item_id, decision: 'dismiss' });
  expect(await builder.refusal('lazy_raised_promote', rename)).toContain(
    'has been decided already',
  );
});

test('the protocol gives the builder no way around its tools', async () => {
  const p = await directedProject();
  await p.client.call('lazy/tasks/create', { goal: 'Docs', type: 'document', prompt: 'RUN true' });
  await p.call('turns/start', 'docs');
  await p.rested('docs');
  const comment = { intent: 'comment', body: 'Mine', prose: { quote: 'Done' } };
  const { id: message } = await p.call('threads/post', 'docs', comment);
  const builder = new DaemonClient(createConnection(p.layout().socket));
  onTestFinished(() => builder.close());
  await builder.initialize('builder');

  for (const [method, params, code] of [
    ['tasks/redo', {}, 'not_allowed'],
    ['tasks/create', { goal: 'G', review: 'off' }, 'not_allowed'],
    ['tasks/edit', { review: 'low_high' }, 'not_allowed'],
    ['tasks/edit', { type: 'task' }, 'person_required'],
    ['threads/withdraw', { message }, 'not_your_message'],
    ['threads/edit', { message, body: 'Theirs' }, 'not_your_message'],
  ] as const) {
    const refusal = await refusalOf(builder.request(`lazy/${method}`, { task: 'docs', ...params }));
    expect(refusal, method).toMatchObject({ code });
  }
  await builder.call('lazy/tasks/edit', { task: 'docs', review: 'separate' });
});
