import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { ProgressEvent } from '../../shared/progress';
import { refusalOf } from '../git/project';
import { isRunning, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { terminal } from '../support/terminal';
import { drivenProject } from './driven-project';

/** A project whose check notes each run, waits while `hold` is there, and fails for the task `bad`. */
async function checkedProject() {
  const p = await drivenProject();
  const [runs, hold, pid] = ['runs', 'hold', 'pid'].map((name) => join(p.box.folder, name));
  const check = `echo $$ > ${pid}; echo "$LAZY_TASK $(git rev-parse HEAD)" >> ${runs}
    while [ -e ${hold} ]; do sleep 0.05; done; [ ! -e bad ] || { echo "bad is bad" >&2; exit 3; }`;
  p.configure({ automation: { accept_check: check } });
  const checked = () => textOf(runs).split('\n').filter(Boolean);
  return {
    ...p,
    checked,
    checkPid: () => Number(textOf(pid)),
    holdChecks: () => writeFiles('/', { [hold]: '' }),
    releaseChecks: () => rmSync(hold),
    untilChecks: (count: number) => expect.poll(checked, { timeout: 30_000 }).toHaveLength(count),
    subjects: () => p.git('log', '--reverse', '--format=%s', 'main').trim().split('\n').slice(1),
    queued: async () => (await p.client.call('lazy/queue/list', {})).entries,
    hasLeftovers: () =>
      p.git('worktree', 'list').includes('/checks/') ||
      p.git('branch').includes('.check') ||
      (existsSync(join(p.layout().folder, 'checks')) &&
        readdirSync(join(p.layout().folder, 'checks')).length > 0),
  };
}

test('several accepts land in order, and a failure takes out only its own task', async () => {
  const p = await checkedProject();
  for (const code of ['one', 'bad', 'two']) await p.worked(code);
  await p.create('idle');

  const { code, stdout } = await p.run('accept two nope bad idle one two --json'.split(' '));
  const { error, outcomes } = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(error.code).toBe('task_not_found');
  expect(outcomes).toMatchObject([
    { task: 'two', landed: { status: 'complete' }, refusal: null },
    { task: 'nope', landed: null, refusal: { code: 'task_not_found' } },
    {
      task: 'bad',
      refusal: { code: 'check_failed', message: expect.stringMatching(/3[^]*is bad/) },
    },
    { task: 'idle', refusal: { code: 'wrong_status' } },
    { task: 'one', landed: { status: 'complete' } },
  ]);
  expect(p.subjects()).toEqual(['Do two', 'Do one']);
  expect(p.checked()).toContain(`two ${outcomes[0].landed.commit}`);
  expect(p.checked()).toContain(`one ${outcomes[4].landed.commit}`);
  expect((await p.show('bad')).status).toBe('blocked');
  expect(p.hasLeftovers()).toBe(false);

  const dryRun = await p.text('accept', 'bad', '--dry-run', '--reason', 'Why not');
  expect(dryRun).toMatch(/runs this check[^]*Last time[^]*bad is bad[^]*lazy check bad --send/);
  expect(dryRun).toMatch(/Do bad\s+Accepted: Why not\s+Lazy-Task: /);
  expect(await p.text('check', 'bad')).toMatch(/failed[^]*bad is bad[^]*exited with code 3/);
  expect((await p.refused('checks/send', 'idle')).code).toBe('wrong_status');
});

test('of several accepts, one whose task has moved on from its head is refused', async () => {
  const p = await drivenProject();
  const [one, two] = [await p.worked('one'), await p.worked('two')];
  await p.call('turns/unblock', 'two', { message: 'Again.' });
  const { head: to } = await p.rested('two');
  const heads = { one: one.head!, two: two.head! };
  const { outcomes } = await p.client.call('lazy/merge/batch', { tasks: ['one', 'two'], heads });
  const action = { method: 'lazy/diff/files', params: { range: { from: two.head, to } } };
  expect(outcomes).toMatchObject([
    { task: 'one', refusal: null },
    { task: 'two', landed: null, refusal: { code: 'head_moved', remedy: { action } } },
  ]);
});

test('a queued accept shows its place and can be taken out, and a moved target is checked again', async () => {
  const p = await checkedProject();
  for (const code of ['one', 'two', 'three']) await p.worked(code);
  p.holdChecks();
  const first = p.refused('merge/accept', 'one');
  await p.untilChecks(1);
  const second = p.refused('merge/accept', 'two');
  await expect.poll(p.queued).toHaveLength(2);
  const events: ProgressEvent[] = [];
  const other = await p.connect();
  const third = other.call('lazy/merge/accept', { task: 'three' }, (event) => events.push(event));
  await expect.poll(p.queued).toHaveLength(3);
  expect(await p.text('queue')).toMatch(/1 +one +checking.*\n.*2 +two +waiting.*\n.*3 +three/);
  expect(await p.lazy('queue', 'one')).toEqual([]);
  expect((await p.refusal('queue', 'elsewhere')).code).toBe('branch_not_found');

  expect((await p.lazy('queue', '--remove', 'two')).status).toBe('blocked');
  expect((await second).code).toBe('removed_from_queue');
  const running = p.checkPid();
  await p.call('queue/remove', 'one');
  expect((await first).code).toBe('removed_from_queue');
  expect(isRunning(running)).toBe(false);
  expect((await p.refused('queue/remove', 'one')).code).toBe('not_queued');

  await p.untilChecks(2);
  p.commit({ a: 'moved\n' }, 'Move main');
  p.releaseChecks();
  const { commit } = await third;
  expect(p.checked().slice(1)).toEqual([expect.not.stringContaining(commit), `three ${commit}`]);
  expect(p.subjects()).toEqual(['Move main', 'Do three']);
  expect(events.flatMap((e) => (e.kind === 'step' && e.step === 'queue' ? e.message : []))).toEqual(
    [
      'three is number 3 in the queue for main, behind one, two',
      'three is number 2 in the queue for main, behind one',
    ],
  );
  expect((await p.show('one')).status).toBe('blocked');
  expect(p.hasLeftovers()).toBe(false);
});

test('a queue outlives its command and its daemon, and a failure then leaves a message', async () => {
  const p = await checkedProject();
  for (const code of ['one', 'bad', 'two']) await p.worked(code);
  p.holdChecks();
  const command = p.background('accept', 'one', 'bad', 'two');
  await p.untilChecks(1);
  command.child.kill('SIGINT');
  expect(await command.exited).toBe(130);
  const orphan = p.checkPid();
  await p.killDaemon();
  await expect.poll(() => isRunning(orphan), { timeout: 30_000 }).toBe(false);
  p.releaseChecks();

  expect((await p.settled('two')).status).toBe('complete');
  expect(p.subjects()).toEqual(['Do one', 'Do two']);
  expect(await p.text('messages')).toContain('lazy check bad --send');
  expect(p.hasLeftovers()).toBe(false);

  // While that message stood, none could be filed about the next accept.
  p.holdChecks();
  p.background('accept', 'bad');
  await expect.poll(() => p.lazy('queue')).toHaveLength(1);
  expect(await p.text('messages')).not.toContain('lazy check bad --send');
});

test('a check is bounded in time and output, and a slip in lazy.toml does not skip it', async () => {
  const p = await drivenProject();
  await p.worked('t');
  expect((await p.refused('checks/send', 't')).remedy.next).toContain('has no check');
  const before = p.git('rev-parse', 'main');
  const failure = async (automation: Record<string, unknown>) => {
    p.configure({ automation });
    let shown = 0;
    const accept = p.client.call('lazy/merge/accept', { task: 't' }, ({ message }) => {
      shown += message.length;
    });
    return { ...(await refusalOf(accept)), shown };
  };

  const flood = await failure({ accept_check: 'echo first; seq 600000; echo last >&2; exit 1' });
  const { check } = await p.call('checks/last', 't');
  expect(check!.output).toMatch(/^first\n1\n[^]*characters left out[^]*600000\nlast$/);
  expect(check!.output.length).toBeLessThan(70_000);
  expect(flood.shown).toBeLessThan(1_100_000);

  expect(await failure({ accept_check: 'sleep 600', accept_check_timeout: 1 })).toMatchObject({
    code: 'check_timed_out',
    remedy: { next: expect.stringContaining('accept_check_timeout') },
  });
  expect((await failure({ setup: 'exit 4' })).message).toContain('setup exited with code 4');
  expect((await failure({ accept_check: 7 })).code).toBe('invalid_config');
  expect(p.git('rev-parse', 'main')).toBe(before);
});

test('a subtask and its parent can be accepted in one command', async () => {
  const p = await drivenProject();
  await p.worked('parent');
  await p.worked('child', 'parent');
  const landed = await p.lazy('accept', 'child', 'parent');
  expect(landed).toMatchObject([{ target: 'lazy/parent' }, { target: 'main' }]);
  expect(p.git('ls-tree', '--name-only', 'main')).toMatch(/child\nparent/);
});

test('a batch that outlives its client lands a parent and its subtask, and files what it refuses', async () => {
  const p = await checkedProject();
  await p.worked('parent');
  for (const code of ['child', 'dirty']) await p.worked(code, 'parent');
  writeFiles((await p.show('dirty')).worktree!, { stray: 'uncommitted\n' });
  p.holdChecks();
  const command = p.background('accept', 'parent', 'child', 'dirty');
  await p.untilChecks(1);
  command.child.kill('SIGINT');
  await command.exited;
  p.releaseChecks();

  await expect.poll(p.subjects, { timeout: 30_000 }).toEqual(['Do parent', 'Do child']);
  expect((await p.client.call('lazy/messages/list', {})).items).toMatchObject([
    { title: 'dirty was not accepted', code: 'dirty_worktree' },
  ]);
});

test('a commit or feedback that comes to a queued task does not land, and is reported', async () => {
  const p = await checkedProject();
  const { worktree } = await p.worked('t');
  p.holdChecks();
  const accept = p.call('merge/accept', 't');
  await p.untilChecks(1);
  const git = p.box.gitIn(worktree!);
  writeFiles(worktree!, { late: 'late\n' });
  git('add', 'late');
  git('commit', '--message', 'An afterthought');
  await p.refused('turns/unblock', 't', { message: 'One more thing.' });
  p.releaseChecks();
  await accept;

  expect(p.git('ls-tree', '--name-only', 'main')).not.toContain('late');
  const { items } = await p.client.call('lazy/messages/list', {});
  expect(items.map(({ code }) => code)).toEqual(['feedback_left_behind', 'work_left_behind']);
  const command = items[1].remedy.command!;
  expect(p.git(...command.split(' ').slice(1))).toContain('An afterthought');
  expect(p.git('for-each-ref', '--contains', command.split('..')[1])).toContain('refs/lazy/');
});

test('a parent that is merged by hand stays open for the subtask that is landing in it', async () => {
  const p = await checkedProject();
  await p.worked('parent');
  await p.worked('child', 'parent');
  await p.worked('witness');
  p.holdChecks();
  const accept = p.call('merge/accept', 'child');
  await p.untilChecks(1);
  p.git('merge', '--no-edit', 'lazy/parent', 'lazy/witness');
  // Tasks are looked at in order, so the parent has been too.
  await expect.poll(async () => (await p.show('witness')).status).not.toBe('blocked');
  p.releaseChecks();
  await accept;

  expect((await p.rested('parent')).status).toBe('blocked');
  await p.call('merge/accept', 'parent');
  expect(p.git('show', '--format=', '--name-only', 'main')).toBe('child');
});

test('a subtask does not land in a parent whose sync has met a conflict meanwhile', async () => {
  const p = await drivenProject();
  await p.worked('parent');
  await p.worked('child', 'parent');
  p.commit({ parent: 'in conflict\n' });
  const [fetching, go] = ['fetching', 'go'].map((name) => join(p.box.folder, name));
  const slowly = `touch ${fetching}; until [ -e ${go} ]; do sleep 0.05; done; git-upload-pack`;
  p.git('init', '--bare', join(p.box.folder, 'origin.git'));
  p.git('remote', 'add', 'origin', join(p.box.folder, 'origin.git'));
  p.git('config', 'remote.origin.uploadpack', slowly);
  p.configure({ remote: { fetch_interval: 0 } });

  const sync = p.call('sync/run', 'parent');
  await expect.poll(() => existsSync(fetching)).toBe(true);
  const accept = p.call('merge/accept', 'child').catch((error) => error);
  await expect.poll(async () => (await p.show('child')).status).toBe('merging');
  writeFiles('/', { [go]: '' });

  expect(await accept).toMatchObject({ code: 'merge_unfinished' });
  expect(await sync).toMatchObject({ outcome: 'resolving' });
  expect((await p.show('child')).status).toBe('blocked');
  expect(p.git('ls-tree', '--name-only', 'lazy/parent')).not.toContain('child');
});

test('an edited message lands, and is kept when the accept is refused', async () => {
  const p = await drivenProject({ config: { git: { commit_template: '{code}: {goal}' } } });
  const { id } = await p.worked('t');
  const editing = (script: string) => {
    writeFiles(p.box.folder, { 'editor.sh': script });
    const extraEnv = { EDITOR: `sh ${join(p.box.folder, 'editor.sh')}` };
    return p.run(['accept', 't', '--edit', '--json'], { extraEnv });
  };
  const REWORDS = 'sed "s/Do t/# Better words/" "$1" > "$1.new"; mv "$1.new" "$1"';

  expect(JSON.parse((await editing(': > "$1"')).stdout).error.code).toBe('editor_cancelled');
  writeFiles(p.root, { t: 'in the way' });
  const { error } = JSON.parse((await editing(REWORDS)).stdout);
  const kept = /Your text is in (.*)\.$/.exec(error.remedy.next)![1];
  expect(readFileSync(kept, 'utf8')).toContain('t: # Better words');

  rmSync(join(p.root, 't'));
  expect((await editing(REWORDS)).code).toBe(0);
  expect(p.git('log', '-1', '--format=%B').trim()).toBe(`t: # Better words\n\nLazy-Task: ${id}`);
});

test('one passphrase opens a protected branch to several accepts, and is written nowhere', async () => {
  const p = await drivenProject();
  const secret = 'correct horse battery';
  for (const code of ['one', 'two']) await p.worked(code);
  expect((await p.run(['system', 'passphrase', 'set'], { input: secret })).code).toBe(0);
  p.configure({ protection: { protected_branches: ['main'] } });

  expect((await p.call('merge/gates', 'one')).gates).toMatchObject([
    { code: 'passphrase_required' },
  ]);
  expect((await p.refused('merge/accept', 'one')).code).toBe('passphrase_required');
  const wrong = await p.run(['accept', 'one', 'two', '--json'], { input: 'another guess' });
  expect(JSON.parse(wrong.stdout).error.code).toBe('wrong_passphrase');
  expect((await p.show('one')).status).toBe('blocked');

  const right = await p.run(['accept', 'one', 'two'], { input: secret });
  expect(right.stdout).toMatch(/Accepted one.*\nAccepted two/);
  expect(right.stdout + right.stderr).not.toContain(secret);
  const search = spawnSync('grep', ['-rlsF', '-D', 'skip', secret, p.env.LAZY_HOME, p.root]);
  expect([search.status, search.stdout.toString()]).toEqual([1, '']);
});

describeIf('tmux', 'loop', () => {
  test('asks for the passphrase once, and does not show it', async () => {
    const p = await drivenProject();
    const secret = 'correct horse battery';
    for (const code of ['one', 'two']) await p.worked(code);
    await p.run(['system', 'passphrase', 'set'], { input: secret });
    p.configure({ protection: { protected_branches: ['main'] } });
    const { enter, press, screen, shows, type } = terminal(p, {}, { columns: 100, rows: 80 });

    await enter('lazy loop one two', /1 of 2[^]*asks for the passphrase[^]*s skip/);
    await press('a', /Why accept one/);
    type('');
    await shows(/main is protected/);
    type(secret);
    await shows(/Accepted one[^]*2 of 2[^]*s skip/);
    await press('a', /Why accept two/);
    await enter('', /Accepted: one, two/);
    expect(screen()).not.toContain(secret);
  });
});
