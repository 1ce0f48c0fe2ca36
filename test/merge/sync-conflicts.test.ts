import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasLeftovers } from '../../server/git/conflict-markers';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { conflictedProject, RESOLVES } from './conflicted-project';

const SAMPLE = '<<<<<<< HEAD\nTitle\n=======\n>>>>>>> other\n\n\n\n';

test('a conflict gets a turn, whose commit is the merge and has no markers left', async () => {
  const p = await conflictedProject({
    repository: { files: { a: `${SAMPLE}a\n`, b: 'b\n' } },
    agent: 'sed -i "s/^a$/task/" a; commit Change; done_with Done.',
  });
  const task = await p.worked('t');
  await p.call('diff/mark', 't');
  p.commit({ a: `${SAMPLE}upstream\n`, built: 'tracked\n', c: 'c\n' });
  const tip = p.commit({ '.gitignore': 'built\n' });
  writeFiles(task.worktree!, { b: 'edited\n', draft: 'draft\n', c: 'mine\n' });
  const refusal = await p.refused('sync/run', 't');
  expect(refusal).toMatchObject({ code: 'dirty_worktree', remedy: { files: ['c'] } });
  expect(await p.show('t')).toMatchObject({ status: 'blocked', turnCount: 1 });
  rmSync(join(task.worktree!, 'c'));

  p.tell(
    task,
    `await_file go; commit='{"message": "Merge main"}'
    try lazy_final '{}'; try lazy_commit "$commit"
    cp a moved; sed -i -E '/^[<>]{7} [0-9a-f]{40}/d' a; try lazy_commit "$commit"
    rm moved; printf '${SAMPLE}both\\n' > a; echo fix > fix; commit "Merge main"`,
  );
  expect(await p.text('sync', 't')).toMatch(/^t conflicts with main \(\w+\) in 1 file:\n {2}a\n/);
  expect(await p.show('t')).toMatchObject({ status: 'working', head: task.head, base: task.base });
  expect(await p.refused('merge/accept', 't')).toMatchObject({
    remedy: { command: 'lazy wait t' },
  });
  expect(await p.call('sync/run', 't')).toMatchObject({ outcome: 'resolving' });
  p.release(task, 'go');

  const synced = await p.rested('t');
  expect(synced).toMatchObject({ base: tip, behind: 0, problem: null, final: { note: 'Done.' } });
  expect(await p.kinds('t')).toEqual(['work', 'sync']);
  expect(p.prompt(task, 2)).toMatch(/"a" has conflict markers[^]*takes\s+precedence[^]*"draft"/);
  expect(textOf(p.homeFile(task, 'answers'))).toMatch(
    /has not been committed[^]*markers are left in a,[^]*markers are left in a(,| and) moved/,
  );
  expect(p.git('log', '-1', '--format=%P', 'lazy/t')).toBe(`${task.head} ${tip}`);
  expect(p.status(task)).toBe(' M b\n?? draft');
  expect(await p.changed('t')).toEqual(['a', 'fix']);
  const since = await p.text('diff', 't', '--since-review', '--name-only');
  expect(since.trim().split('\n')).toEqual(['a', 'fix']);

  const seen = await p.call('merge/gates', 't', { head: task.head });
  expect(seen.gates.map(({ code }) => code)).toContain('head_moved');
});

test.each([
  { left: ['======='], expected: false },
  { left: ['=======', '======='], expected: true },
  { left: ['=======', '=========='], expected: false },
  { left: ['<<<<<<< mine', '======='], expected: true },
  { left: ['||||||| 12ab34c'], expected: true },
])('beside one underline that was always there, $left is a leftover: $expected', (row) => {
  const written = ['=======', '<<<<<<< aaaa', '||||||| 12ab34c', '=======', '>>>>>>> bbbb'];
  expect(hasLeftovers(row.left, written, ['aaaa', 'bbbb'])).toBe(row.expected);
});

test('conflicts that have no markers are named, and an abort puts everything back', async () => {
  const long = 'one\ntwo\nthree\nfour\n';
  const p = await conflictedProject({
    repository: { files: { image: '\0base', gone: 'gone\n', old: long, b: 'b\n' } },
    agent: `printf '\\0task' > image; echo kept > gone; mv old mine; echo file > clash
      commit Change; done_with Done.`,
  });
  const task = await p.worked('t');
  p.git('rm', '--quiet', 'gone');
  p.git('mv', 'old', 'theirs');
  const tip = p.commit({ image: '\0upstream', 'clash/inner': 'inner\n' });

  p.tell(task, 'echo half > mine; touch "$HOME/began"; await_file never');
  const { unfinished } = await p.call('sync/run', 't');
  const kinds = unfinished!.conflicts.map(({ path, kind }) => `${path.split('~')[0]} ${kind}`);
  expect(kinds).toEqual([
    ...['clash other', 'gone delete', 'image binary'],
    ...['mine rename', 'old rename', 'theirs rename'],
  ]);
  await expect.poll(() => existsSync(p.homeFile(task, 'began'))).toBe(true);
  expect(p.prompt(task, 2)).toContain('this task modified it; the incoming side deleted it');
  expect(p.prompt(task, 2)).toContain('the incoming side renamed "old" to "theirs"');

  const { abortedMerge, ...after } = await p.lazy('sync', 't', '--abort');
  expect(abortedMerge).toMatchObject({ conflictCount: 6, head: task.head });
  expect(after).toMatchObject({ status: 'blocked', problem: null, stopped: null });
  expect(after.final).toEqual({ note: 'Done.' });
  expect(p.git('show', `${abortedMerge.keptRef}:mine`)).toBe('half');
  expect(p.status(task)).toBe('');
  expect(await p.refused('sync/abort', 't')).toMatchObject({ code: 'no_merge' });

  p.tell(task, 'rm gone mine clash~*; commit Merge');
  await p.call('sync/run', 't');
  expect(await p.rested('t')).toMatchObject({ base: tip, problem: null });
  expect(await p.changed('t')).toEqual(['image']);
});

test('a merge outlasts an idle agent, a failure, a stop, a lost worktree and a kill', async () => {
  const p = await conflictedProject({ config: { automation: { pre_turn: '! grep -q "<<<" a' } } });
  const task = await p.worked('t');
  const tip = p.commit({ a: 'upstream\n', c: 'c\n' });
  const isUnfinished = async () => {
    expect(await p.refused('merge/accept', 't')).toMatchObject({ code: 'merge_unfinished' });
    expect(p.git('rev-parse', 'lazy/t')).toBe(task.head);
    expect(textOf(join(task.worktree!, 'c'))).toBe('c\n');
  };

  p.tell(task, 'echo half >> a');
  await p.call('sync/run', 't');
  const { problem } = await p.rested('t');
  expect(problem).toMatchObject({ code: 'merge_unfinished', remedy: { command: 'lazy sync t' } });
  await isUnfinished();

  p.tell(task, 'exit 1');
  await p.call('sync/run', 't');
  expect((await p.rested('t')).problem).toMatchObject({ code: 'agent_failed' });
  expect(textOf(join(task.worktree!, 'a'))).toMatch(/^<<<<<<<[^]*half\n$/);
  await isUnfinished();

  rmSync(task.worktree!, { recursive: true });
  p.tell(task, 'await_file never');
  await p.call('turns/resume', 't');
  expect((await p.call('tasks/stop', 't')).problem).toMatchObject({ code: 'merge_unfinished' });
  await isUnfinished();

  p.tell(task, 'echo both > a; touch "$HOME/began"; await_file never');
  await p.call('turns/resume', 't');
  await expect.poll(() => existsSync(p.homeFile(task, 'began'))).toBe(true);
  await p.killDaemon();
  p.tell(task, 'commit Merge; done_with Merged.');
  const synced = await p.settled('t');
  expect(synced).toMatchObject({ base: tip, problem: null, final: { note: 'Done.' } });
  expect(p.git('log', '-1', '--format=%P', 'lazy/t')).toBe(`${task.head} ${tip}`);
  await p.lazy('accept', 't');
  expect(p.git('show', '--format=', '--name-status', 'main')).toBe('M\ta');
  expect(textOf(join(p.root, 'a'))).toBe('both\n');
});

test('a daemon that is killed while it writes the conflicts writes them again', async () => {
  const p = await conflictedProject();
  const task = await p.worked('t');
  const [reached, gate] = ['reached', 'gate'].map((name) => join(p.box.folder, name));
  p.commit({ '.gitattributes': '*.slow filter=slow\n' });
  await p.call('sync/run', 't');
  const tip = p.commit({ a: 'upstream\n', 'c.slow': 'slow\n', d: 'd\n' });
  const stall = `echo yes > ${reached}; until [ -e ${gate} ]; do sleep 0.05; done; cat`;
  p.git('config', 'filter.slow.smudge', stall);
  p.background('sync', 't');
  await expect.poll(() => textOf(reached)).toBe('yes\n');
  await p.killDaemon();
  writeFiles('/', { [gate]: '' });

  expect(await p.settled('t')).toMatchObject({ base: tip, problem: null });
  expect(p.git('diff', '--name-only', 'main', 'lazy/t')).toBe('a');
  expect(p.status(task)).toBe('');
});

test('closing mid-merge aborts the merge, and a person can finish one by hand', async () => {
  const p = await conflictedProject();
  const [closed, mended] = [await p.worked('closed'), await p.worked('mended')];
  const tip = p.commit({ a: 'upstream\n', c: 'c\n' });
  for (const task of [closed, mended]) {
    p.tell(task, 'echo half >> a');
    await p.call('sync/run', task.code);
    await p.rested(task.code);
  }

  writeFiles(closed.worktree!, { draft: 'draft\n' });
  const refusal = await p.refused('tasks/close', 'closed');
  expect(refusal).toMatchObject({ code: 'dirty_worktree', remedy: { files: ['draft'] } });
  expect((await p.call('sync/get', 'closed')).unfinished).toMatchObject({ conflictCount: 1 });
  const said = await p.text('close', 'closed', '--allow-dirty');
  expect(said).toContain(`1 conflict abandoned, commit ${closed.head!.slice(0, 7)} kept`);
  expect(p.git('show', `${/refs\/lazy\S+\w/.exec(said)![0]}:a`)).toMatch(/^<<<<<<<[^]*half$/);
  expect(await p.call('tasks/reopen', 'closed')).toMatchObject({ head: closed.head });
  expect(p.status(closed)).toBe('?? draft');

  expect(await p.refused('sync/continue', 'mended')).toMatchObject({ code: 'conflict_markers' });
  p.box.gitIn(mended.worktree!)('reset', '--quiet', '--hard');
  const undone = await p.refused('sync/continue', 'mended');
  expect(undone).toMatchObject({ code: 'merge_undone', remedy: { files: ['c'] } });
  writeFiles(mended.worktree!, { a: 'both\n', c: 'c\n' });
  await p.text('sync', 'mended', '--continue');
  expect(await p.show('mended')).toMatchObject({ base: tip, problem: null });
  expect(await p.changed('mended')).toEqual(['a']);
});

test('the remote branch comes first, as unreviewed work, and feedback comes last', async () => {
  const p = await conflictedProject();
  const [t, u] = [await p.worked('t'), await p.worked('u')];
  const origin = join(p.box.folder, 'origin');
  p.git('clone', '--quiet', p.root, origin);
  p.git('remote', 'add', 'origin', origin);
  const theirs = p.box.gitIn(origin);
  const push = (branch: string, from: string, files: Record<string, string>) => {
    theirs('checkout', '--quiet', '-b', branch, from);
    writeFiles(origin, files);
    theirs('add', '.');
    theirs('commit', '--quiet', '--message', 'Pushed');
    return theirs('rev-parse', 'HEAD');
  };
  push('lazy/t', 'origin/lazy/t', { pushed: 'pushed\n' });
  const pushed = push('lazy/u', 'main', { a: 'pushed\n' });
  const tip = p.commit({ c: 'c\n' });

  const { merged } = await p.call('sync/run', 't');
  expect(merged.map(({ name }) => name)).toEqual(['origin/lazy/t', 'main']);
  expect(await p.changed('t')).toEqual(['a', 'pushed']);
  expect(await p.refused('merge/accept', 't', { head: t.head })).toMatchObject({
    code: 'head_moved',
  });

  p.tell(u, `if [ "$LAZY_TURN_KIND" = sync ]; then ${RESOLVES}; else cp c "$HOME/seen"; fi`);
  const first = await p.call('sync/run', 'u', { message: 'Then this.' });
  expect(first).toMatchObject({ outcome: 'resolving', tip: { commit: pushed } });
  expect(await p.rested('u')).toMatchObject({ base: tip, queuedFeedback: [] });
  expect(await p.kinds('u')).toEqual(['work', 'sync', 'work']);
  expect(p.prompt(u, 2)).not.toContain('Then this.');
  expect(p.prompt(u, 3)).toContain('Then this.');
  expect(textOf(p.homeFile(u, 'seen'))).toBe('c\n');
  expect(await p.changed('u')).toEqual(['a']);
});

test('a submodule follows the incoming side through a conflict, and back on an abort', async () => {
  const p = await conflictedProject();
  const library = p.box.repository({ name: 'library' });
  p.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.root, 'lib');
  p.git('commit', '--quiet', '--message', 'Add lib');
  const task = await p.worked('t');
  writeFiles(p.root, { 'lib/a': 'newer\n' });
  p.box.gitIn(join(p.root, 'lib'))('commit', '--quiet', '--all', '--message', 'Newer');
  p.git('add', 'lib');
  p.commit({ a: 'upstream\n' });
  const inSubmodule = () => textOf(join(task.worktree!, 'lib/a'));

  p.tell(task, 'true');
  await p.call('sync/run', 't');
  await p.rested('t');
  expect(inSubmodule()).toBe('newer\n');
  await p.call('sync/abort', 't');
  expect([inSubmodule(), p.status(task)]).toEqual(['a\n', '']);

  p.tell(task, RESOLVES);
  await p.call('sync/run', 't');
  await p.rested('t');
  expect(p.git('diff', '--name-only', 'main', 'lazy/t')).toBe('a');
});

describeIf('engine', 'in a container', () => {
  test("the agent's git shows the merge, and the commit hooks see it", async () => {
    const p = await conflictedProject({ runner: 'docker' });
    const task = await p.worked('t');
    const tip = p.commit({ a: 'upstream\n', c: 'c\n' });
    const hook = '#!/bin/sh\ngit diff --cached --name-only > "$HOME/hooked"\n';
    writeFileSync(join(p.root, '.git/hooks/pre-commit'), hook, { mode: 0o755 });
    const look = 'git status --porcelain >> "$HOME/seen"';
    p.tell(task, `${look}; git show ${tip}:a >> "$HOME/seen"; ${RESOLVES}; ${look}`);

    await p.call('sync/run', 't');
    expect(await p.rested('t')).toMatchObject({ base: tip, problem: null });
    expect(textOf(p.homeFile(task, 'seen'))).toBe('M  a\nA  c\nupstream\n');
    expect(textOf(p.homeFile(task, 'hooked'))).toBe('a\nc\n');
    expect(p.git('diff', '--name-only', 'main', 'lazy/t')).toBe('a');
  });
});
