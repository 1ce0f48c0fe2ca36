import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { shellAgent, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';

const WORKS_AND_SAYS_SO = 'echo 1 > "$LAZY_TASK"; commit "Add it"; echo "I wrote $LAZY_TASK."';

test('tags are set, checked, filtered by and listed, with subtasks under their parent', async () => {
  const p = await drivenProject();
  await p.lazy('create', '--goal', 'Do a', '--code', 'a', '--tag', 'UI', '--tag', '#bug');
  await p.create('b');
  await p.create('child', 'a');
  expect(await p.text('tag', 'b', 'bug', 'later', 'bug')).toBe('b: #bug #later\n');
  expect(await p.lazy('untag', 'b', 'LATER', 'never-had')).toMatchObject({ tags: ['bug'] });

  const many = Array.from({ length: 50 }, (_, index) => `t${index}`);
  expect((await p.refused('tags/add', 'b', { tags: ['fine', 'not fine'] })).code).toBe(
    'invalid_tag',
  );
  expect((await p.refused('tags/add', 'b', { tags: many })).code).toBe('too_many_tags');
  expect((await p.refused('tasks/create', '', { goal: 'x', tags: [','] })).code).toBe(
    'invalid_tag',
  );
  expect(await p.lazy('tag')).toEqual([
    { tag: 'bug', tasks: 2 },
    { tag: 'ui', tasks: 1 },
  ]);

  expect(await p.text('list')).toMatch(/\na .* Do a #bug #ui\n {2}child .*\nb .* Do b #bug\n$/);
  await p.call('tasks/close', 'b');
  expect(await p.lazy('list', '--tag', 'bug')).toMatchObject([{ code: 'a', tags: ['bug', 'ui'] }]);
  const tagged = async (tags: string[]) =>
    (await p.client.all('lazy/tasks/list', { filter: 'all', tags, limit: 1 })).map((t) => t.code);
  expect(await tagged(['bug'])).toEqual(['a', 'b']);
  expect(await tagged(['bug', 'ui'])).toEqual(['a']);
});

test('a clone has all that was written for the original and none of its work', async () => {
  const reader = shellAgent(
    `cat "$(echo "$prompt" | sed -n 's/^- notes.txt.*\`\\(.*\\)\`/\\1/p')"`,
  );
  const p = await drivenProject({ config: { agents: { reader } } });
  await p.worked('parent');
  const written = { goal: 'Fix it', type: 'fix', agent: 'reader', effort: 'high', tags: ['x'] };
  await p.call('tasks/create', '', { ...written, code: 'one', parent: 'parent', prompt: 'Old.' });
  await p.call('tasks/edit', 'one', { prompt: 'New.' });
  const base64 = Buffer.from('From the notes.').toString('base64');
  await p.call('artifacts/add', 'one', { name: 'notes.txt', base64, attach: true });
  await p.call('artifacts/add', 'one', { name: 'result.txt', base64, attach: false });
  await p.call('turns/start', 'one');
  await p.rested('one');

  expect(await p.text('clone', 'one', '--start')).toContain('Created one-2, a clone of one');
  const origin = { kind: 'clone', task: 'one' };
  expect(await p.rested('one-2')).toMatchObject({
    ...written,
    origin,
    parent: 'parent',
    prompt: 'New.',
  });
  expect((await p.call('turns/list', 'one-2')).items[1]!.content).toContain('From the notes.');
  expect((await p.call('artifacts/list', 'one-2')).artifacts).toMatchObject([
    { name: 'notes.txt' },
  ]);

  const overrides = { goal: 'Other', parent: 'main', agent: 'script', tags: [], prompt: '' };
  expect(await p.call('tasks/clone', 'one', overrides)).toMatchObject({
    ...{ code: 'other', status: 'backlog', head: null, parent: null, target: 'main' },
    ...{ agent: 'script', effort: 'high', tags: [] },
  });
  expect((await p.refused('tasks/clone', 'one', { code: 'other' })).code).toBe('code_taken');
  expect(await p.text('show', 'one')).toMatch(/Led to +one-2 \(clone, blocked\), other \(clone/);
});

test('a redo replaces a task or changes nothing, and strands neither subtasks nor dependents', async () => {
  const p = await drivenProject({ agent: WORKS_AND_SAYS_SO });
  await p.call('tasks/create', '', { code: 'old', goal: 'Do it', prompt: 'Like so.' });
  await p.call('turns/start', 'old');
  const old = await p.rested('old');
  await p.worked('started', 'old');
  await p.create('planned', 'old');
  await p.call('tasks/create', '', { code: 'next', goal: 'Go on', after: 'old' });
  writeFiles(old.worktree!, { draft: 'uncommitted\n' });
  p.git('commit', '--allow-empty', '-m', 'Move on');

  for (const [params, code] of [
    [{ code: 'next' }, 'code_taken'],
    [{ parent: 'planned' }, 'parent_cycle'],
    // This one is found only inside the transaction, once the new task is stored.
    [{ parent: 'next' }, 'after_cycle'],
  ] as const) {
    expect((await p.refused('tasks/redo', 'old', params)).code).toBe(code);
  }
  expect(await p.show('old')).toMatchObject({
    ...{ status: 'blocked', derived: [], dependents: [{ code: 'next' }] },
    subtasks: [{ code: 'started' }, { code: 'planned' }],
  });

  const { stdout, stderr } = await p.run(['redo', 'old', '--start', '--reason', 'Wrong way']);
  expect((await p.call('tasks/get', 'old')).history.at(-1).reason).toContain('Wrong way');
  expect(stdout).toContain('Created old-redo in place of old');
  expect(stderr).toContain('with 1 uncommitted file, is kept');
  const redone = await p.rested('old-redo');
  expect(redone).toMatchObject({ goal: 'Do it', base: p.git('rev-parse', 'main') });
  expect(p.prompt(redone, 1)).toMatch(/Like so\.[^]*- "old" \(added\)[^]*> I wrote old\./);
  expect(await p.changed('old-redo')).toEqual(['old-redo']);
  expect(await p.show('planned')).toMatchObject({ parent: 'old-redo', target: 'lazy/old-redo' });
  expect(await p.show('next')).toMatchObject({ after: 'old-redo', problem: null });
  await expect.poll(() => p.show('started')).toMatchObject({ parent: null, target: 'main' });
  expect(await p.changed('started')).toEqual(['started']);

  await p.call('tasks/reopen', 'old', { reason: 'Worth a look' });
  expect((await p.call('notes/list', 'old')).items).toMatchObject([
    { body: 'Reopened: Worth a look', state: 'queued' },
  ]);
  expect(textOf(join(old.worktree!, 'draft'))).toBe('uncommitted\n');
  await p.call('tasks/reject', 'old', { allowDirty: true });
  expect((await p.call('tasks/redo', 'old', { reason: 'Once more' })).task).toMatchObject({
    code: 'old-redo-2',
  });
  expect((await p.call('journal/list', 'old')).items).toMatchObject([
    { body: 'To be redone: Once more' },
  ]);
  await p.call('merge/accept', 'old-redo');
  expect(await p.rested('next')).toMatchObject({ status: 'blocked', turnCount: 1 });
});

test('a rework follows up on an accepted task, and is told what that one did', async () => {
  const p = await drivenProject({ agent: WORKS_AND_SAYS_SO });
  await p.worked('one');
  expect((await p.refused('tasks/rework', 'one', { prompt: 'x' })).code).toBe('wrong_status');
  await p.call('merge/accept', 'one');
  const landed = p.git('rev-parse', 'main');
  expect((await p.refused('tasks/redo', 'one')).remedy.command).toContain('lazy rework one');
  expect((await p.refused('tasks/rework', 'one')).code).toBe('nothing_to_rework');

  await p.run(['rework', 'one', '--start'], { input: 'Make it faster.' });
  const rework = await p.rested('one-rework');
  expect(rework).toMatchObject({
    ...{ type: 'rework', goal: 'Rework: Do one', base: landed },
    origin: { kind: 'rework', task: 'one' },
  });
  expect(p.prompt(rework, 1)).toMatch(
    new RegExp(`Make it faster[^]*${landed}[^]*> Do one[^]*- "one" \\(added\\)[^]*> I wrote one`),
  );
  expect((await p.show('one')).status).toBe('complete');
});
