import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { terminal } from '../support/terminal';

const AGENT = `case "$LAZY_TURN_KIND$turn" in
  ask*) lazy-agent tools | grep -o '^lazy_[a-z_]*' | xargs;;
  work1) echo changed > a; echo c > c; commit Work
    lazy-agent call lazy_raise '{"blocking": true, "content": "The cache needs a limit."}';;
  *) echo more >> c; commit More;; esac`;

test('an accept ends the review: it approves, files, promotes and clears the draft', async () => {
  const p = project({ agent: AGENT, config: { permissions: { protected: ['a'] } } });
  const task = await p.work('t');
  const client = await p.connect();
  const tools = await p.text('ask', 't', '-m', 'What can you do?');
  expect(p.prompt(task, 2)).toContain('### Outcome\n\nThe task is still open.');
  const [item] = await client.all('lazy/raised/list', { task: 't' });
  await p.lazy('raised', 'promote', item.id, '--code', 'cache-limit');
  await client.call('lazy/drafts/save', { task: 't', box: 'accept_reason', text: 'Fine' });
  const drafts = async () =>
    JSON.stringify(await client.request('lazy/drafts/list', { task: 't' }));

  expect(tools).toContain('lazy_raised_items');
  expect(tools).toContain('lazy_denied');
  expect(tools).not.toMatch(/lazy_(commit|final|raise|report|artifact_add|justify\w+)\b/);
  expect(await p.refusal('accept', 't')).toMatchObject({ code: 'protected_undecided' });
  expect(await drafts()).toContain('Fine');

  await p.lazy('accept', 't', '--approve-file', 'a', '--reason', 'Worth the risk');
  expect(p.git('show', 'main:a')).toBe('changed');
  expect(await p.lazy('threads', 't', '--open')).toEqual([]);
  expect(await p.lazy('list')).toMatchObject([{ code: 'cache-limit', status: 'backlog' }]);
  expect(await drafts()).not.toContain('Fine');
  expect(await p.text('ask', 't', '-m', 'And now?')).toContain("From the task's record");
  expect(p.prompt(task, 3)).toContain('### Outcome\n\n> Accepted: Worth the risk');
});

test("lazy's restore of a rejected file is part of what changed since the review", async () => {
  const p = project({ agent: AGENT, config: { permissions: { protected: ['a'] } } });
  await p.work('t');
  const [item] = await (await p.connect()).all('lazy/raised/list', { task: 't' });
  await p.lazy('raised', 'dismiss', item.id);
  await p.lazy('protected', 't', '--reject', 'a');
  await p.lazy('unblock', 't', '-m', 'Leave a alone.');

  expect(await p.settled('t')).toMatchObject({ status: 'blocked' });
  expect(await p.text('diff', 't', '--since-review', '--name-only')).toBe('a\nc\n');
  expect(await p.text('diff', 't', '--name-only')).toBe('c\n');
  expect(await p.run(['accept', 't'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('restore of 1 protected file'),
  });
});

test('no protected change lands unapproved through a rename on the target, or without lazy.toml', async () => {
  const p = project({
    agent: 'seq 2 21 > list; commit Work',
    repository: {
      files: { list: `${Array.from({ length: 20 }, (_, index) => index + 1).join('\n')}\n` },
    },
    config: { permissions: { protected: ['guarded'] } },
  });
  await p.work('t');
  p.git('mv', 'list', 'guarded');
  p.git('commit', '--quiet', '--message', 'Rename');
  expect(await p.refusal('accept', 't')).toMatchObject({
    code: 'protected_by_merge',
    remedy: { files: ['guarded'] },
  });

  await p.lazy('sync', 't');
  expect(await p.refusal('accept', 't')).toMatchObject({ code: 'protected_undecided' });
  await p.lazy('daemon', 'stop');
  rmSync(join(p.root, 'lazy.toml'));
  expect(await p.refusal('accept', 't')).toMatchObject({ code: 'not_initialized' });
});

test('an accept that the merge refuses takes its approvals back', async () => {
  const p = project({
    agent: 'echo changed > a; commit Work',
    config: { permissions: { protected: ['a'] } },
  });
  await p.work('t');
  p.commit({ a: 'conflicting\n' });

  expect(await p.refusal('accept', 't', '--approve-file', 'a')).toMatchObject({
    code: 'merge_conflict',
  });
  expect(await p.lazy('show', 't')).toMatchObject({ status: 'conflict' });
});

describeIf('tmux', 'text that is typed in $EDITOR', () => {
  test.each([['comment t --file nowhere --line 1'], ['ask t --file nowhere --line 1']])(
    'survives a refusal of lazy %s',
    async (command) => {
      const p = project();
      await p.work('t');
      const { type, shows, screen } = terminal(p);

      type(`EDITOR='echo "Hard-won words" >' lazy ${command}`);
      await shows(/Your text is in .*\.md/);
      expect(textOf(/Your text is in (.*\.md)/.exec(screen())![1])).toContain('Hard-won words');
    },
  );
});
