import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reusedProject } from '../support/reused-project';
import { engine } from '../support/engine';
import { ADDS_C, project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';

type Project = ReturnType<typeof project>;

const PATIENT = { timeout: 30_000 };
const kindsOf = ({ turns }) => turns.filter(({ role }) => role === 'human').map(({ kind }) => kind);
const manualOf = ({ turns }) => turns.filter(({ kind }) => kind === 'manual');

function hook(p: Project, name: string, script: string) {
  writeFiles(p.root, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(p.root, '.git/hooks', name), 0o755);
}

const reuse = reusedProject();

test("commits a person's edits as their turn, and tells the agent once", async () => {
  const { p, t } = await reuse({ config: { permissions: { protected: ['a'] } } });
  const before = await p.work(t);
  writeFiles(before.worktree, { c: 'mine\n', 'src/d': 'new\n', a: 'protected\n' });

  const cwd = join(before.worktree, 'src');
  const first = await p.run(['commit', t, 'd', '../c'], { cwd, input: 'Fix c\n\nIt was wrong.' });
  expect(first.stdout).toMatch(
    RegExp(`^Committed 2 files to ${t} as \\w{7}, in turn 2\\.\n  c\n  src/d`),
  );
  const head = p.git('rev-parse', `lazy/${t}`);
  expect(p.git('log', '-1', '--format=%an|%B', head)).toBe('Test User|Fix c\n\nIt was wrong.');
  const task = await p.lazy('show', t);
  expect(task).toMatchObject({ head, status: 'blocked', turnCount: 2 });
  expect(manualOf(task)).toMatchObject([
    {
      ...{ number: 2, role: 'human', actor: 'human', actorName: 'Test User' },
      ...{ commitBefore: before.head, commitAfter: head, outcome: 'completed' },
    },
  ]);
  expect(await p.text('diff', t, '--turn', '2', '--name-only')).toBe('c\nsrc/d\n');
  expect(await p.text('wait', t)).toContain('Wrote c.');
  expect(await p.text('status', t)).toMatch(/turn 2 \(by Test User\) +Fix c/);

  const second = await p.lazy('commit', t, '-m', 'Change a');
  expect(second).toMatchObject({ turn: 3, files: ['a'], task: { status: 'conflict' } });
  await p.lazy('protected', t, '--approve', 'a');
  expect((await p.refusal('accept', t, '--head', before.head, '--yes')).code).toBe('head_moved');

  for (const feedback of ['Go on.', 'Once more.']) {
    await p.lazy('unblock', t, '-m', feedback);
    await p.lazy('wait', t);
  }
  expect(p.prompt(task, 2)).toMatch(/By Test User; see `git diff [^]*> Fix c[^]*> Change a/);
  expect(p.prompt(task, 2)).toContain("### Turn 2, a person's commits");
  expect(p.prompt(task, 3).replace(/^>.*/gm, '')).not.toContain('A person has changed');
  expect(kindsOf(await p.lazy('show', t))).toEqual(['work', 'manual', 'manual', 'work', 'work']);
});

test('refuses with a remedy, and keeps the message', async () => {
  const p = project({
    agent: `[ "$LAZY_TURN_KIND" != sync ] || exit 0; await_file go; ${ADDS_C}`,
  });
  const started = await p.start('t');
  const piped = await p.run(['commit', 't', '--json'], { input: 'Long words' });
  const { code, remedy } = JSON.parse(piped.stdout).error;
  expect([code, remedy.command]).toEqual(['wrong_status', 'lazy wait t']);
  expect(readFileSync(/text is in (.*)\.$/.exec(remedy.next)![1], 'utf8')).toBe('Long words');

  p.release(started, 'go');
  const { worktree, head } = await p.settled('t');
  const refused = (...args: string[]) => p.refusal('commit', 't', '-m', 'Mine', ...args);
  expect(await refused()).toMatchObject({
    code: 'nothing_to_commit',
    remedy: { next: expect.stringContaining(worktree) },
  });
  writeFiles(worktree, { d: 'new\n' });
  expect((await refused('b')).code).toBe('path_unchanged');
  expect((await refused('../elsewhere')).code).toBe('path_outside_worktree');
  hook(p, 'pre-commit', 'echo "d is untidy"; exit 1');
  expect((await refused()).message).toContain('d is untidy');
  expect(p.git('rev-parse', 'lazy/t')).toBe(head);
  await p.lazy('commit', 't', '-m', 'Mine', '--no-verify');

  hook(p, 'pre-commit', 'exit 0');
  p.commit({ c: 'conflicting\n' });
  await p.lazy('sync', 't');
  await p.lazy('wait', 't');
  writeFiles(worktree, { c: 'resolved\n' });
  expect(await refused()).toMatchObject({
    code: 'merge_unfinished',
    remedy: { next: expect.stringContaining('lazy sync t --continue') },
  });
  await p.lazy('sync', 't', '--continue');
  await p.lazy('accept', 't', '--yes');
  expect(kindsOf(await p.lazy('show', 't'))).toEqual(['work', 'manual', 'sync']);
});

test('notices a commit, an amend and a reset as they happen, each once', async () => {
  const { p, t } = await reuse();
  const task = await p.work(t);
  const { git } = p.box.repositoryAt(task.worktree);
  const client = await p.connect();
  // This read looks at no ref, so only the watcher can have recorded what it finds.
  const manual = async () => manualOf({ turns: await client.all('lazy/turns/list', { task: t }) });

  writeFiles(task.worktree, { c: 'mine\n' });
  git('commit', '--all', '--message', 'By hand', '--author', 'Ada <ada@example.test>');
  const first = git('rev-parse', 'HEAD');
  await expect.poll(manual, PATIENT).toHaveLength(1);
  git('commit', '--amend', '--message', 'By hand, reworded');
  const amended = git('rev-parse', 'HEAD');
  await expect.poll(manual, PATIENT).toHaveLength(2);
  git('reset', '--hard', task.head);
  await expect.poll(manual, PATIENT).toHaveLength(3);

  await p.lazy('daemon', 'restart');
  await p.lazy('unblock', t, '-m', 'Go on.');
  const turns = manualOf(await p.settled(t));
  expect(turns).toMatchObject([
    { actorName: 'Ada', commitBefore: task.head, commitAfter: first },
    { actorName: 'Ada', commitBefore: first, commitAfter: amended },
    { actorName: null, commitBefore: amended, commitAfter: task.head },
  ]);
  expect(turns[1].content).toMatch(/reworded \(Ada\)\n\nTaken off the branch:[^]*By hand \(Ada\)/);
  expect(turns[2].content).toContain(`Moved the branch to ${task.head.slice(0, 7)}`);
  expect(p.git('for-each-ref', '--contains', amended, 'refs/lazy')).not.toBe('');
  expect(p.prompt(task, 2)).toContain('By Ada; see `git diff');
});

test('records a commit before the turn, sync or accept that would hide it', async () => {
  const { p, t: task } = await reuse();
  const { worktree } = await p.work(task);
  const { commit } = p.box.repositoryAt(worktree);
  const client = await p.connect();

  p.commit({ b: 'moved on\n' });
  commit({ one: '1\n' }, 'One');
  await client.call('lazy/sync/run', { task });
  commit({ two: '2\n' }, 'Two');
  await client.call('lazy/turns/unblock', { task, message: 'Go on.' });
  await client.call('lazy/tasks/wait', { tasks: [task] });
  commit({ three: '3\n' }, 'Three');
  await client.call('lazy/merge/accept', { task });

  const ended = await p.lazy('show', task);
  expect(kindsOf(ended)).toEqual(['work', 'manual', 'manual', 'work', 'manual']);
  expect(manualOf(ended).map(({ content }) => content.split('\n')[0])).toEqual([
    'One',
    'Two',
    'Three',
  ]);
});

test("takes none of lazy's or an agent's commits for a person's", async () => {
  const withGit = (name: string) =>
    `echo "$turn" >> ${name}; git add -A; git -c user.name=A -c user.email=a@example.test commit -qm Raw`;
  const { p, t } = await reuse({
    agent: `${withGit('"$LAZY_TASK"')}; touch "$HOME/committed-$turn"
      [ $turn != 2 ] || await_file never`,
    config: { automation: { post_turn: withGit('checked') }, daemon: { auto_resume: false } },
  });
  const task = await p.work(t);
  await p.work('child', '--parent', t);
  await p.lazy('accept', 'child', '--yes');
  p.commit({ b: 'moved on\n' });
  await p.lazy('sync', t);
  p.git('branch', 'other');
  await p.lazy('reparent', t, '--parent', 'other');
  await p.lazy('accept', t, '--yes');
  await p.lazy('reopen', t);

  await p.lazy('unblock', t, '-m', 'Again.');
  await expect.poll(() => existsSync(p.homeFile(task, 'committed-2')), PATIENT).toBe(true);
  await p.killDaemon();
  await p.lazy('resume', t);
  expect(kindsOf(await p.settled(t))).toEqual(['work', 'work', 'work']);
  await p.lazy('accept', t, '--yes');
  expect(manualOf(await p.lazy('show', t))).toEqual([]);
});

test("takes no commit of a hook that then fails for a person's", async () => {
  const { p, t } = await reuse();
  await p.work(t);
  const commit = 'git -c user.name=A -c user.email=a@example.test commit -qm Hook --allow-empty';
  p.configure({ automation: { pre_turn: `${commit}; exit 1` } });
  expect((await p.refusal('unblock', t, '-m', 'Again.')).code).toBe('pre_turn_failed');
  expect(p.git('log', '-1', '--format=%s', `lazy/${t}`)).toBe('Hook');

  p.configure({ automation: { pre_turn: 'true' } });
  await p.lazy('unblock', t, '-m', 'Once more.');
  expect(kindsOf(await p.settled(t))).toEqual(['work', 'work']);
});

describeIf('engine', 'with a container', () => {
  test('runs the hooks there, and shows its git each new head', async () => {
    const p = project({ runner: 'docker' });
    const { worktree } = await p.work('t');
    const onHost = join(p.box.folder, 'hook-ran-on-host');
    hook(p, 'pre-commit', `touch '${onHost}' 2> /dev/null; pwd > where; git add where`);
    hook(p, 'commit-msg', 'echo "Checked-by: hook" >> "$1"');
    // The commit has to start a container of its own.
    await p.lazy('daemon', 'restart');
    writeFiles(worktree, { c: 'mine\n' });

    const made = await p.lazy('commit', 't', '-m', 'Mine');
    expect(made.files).toEqual(['c', 'where']);
    expect(p.git('log', '-1', '--format=%B', made.commit)).toContain('Checked-by: hook');
    expect(existsSync(onHost)).toBe(false);
    const inside = textOf(join(worktree, 'where')).trim();
    expect(inside).not.toBe(worktree);

    const [id] = await p.containers();
    async function seenInside() {
      const exec = await engine()
        .docker.getContainer(id)
        .exec({
          Cmd: ['sh', '-c', 'git rev-parse HEAD; git --no-optional-locks status --short | cat'],
          ...{ WorkingDir: inside, AttachStdout: true, AttachStderr: true, Tty: true },
        });
      const chunks: Buffer[] = [];
      for await (const chunk of await exec.start({ Tty: true })) chunks.push(chunk as Buffer);
      return Buffer.concat(chunks).toString().trim();
    }
    expect(await seenInside()).toBe(made.commit);

    const { git } = p.box.repositoryAt(worktree);
    writeFiles(worktree, { c: 'with git\n' });
    git('-c', 'core.hooksPath=/dev/null', 'commit', '--all', '--message', 'By hand');
    await expect.poll(seenInside, PATIENT).toBe(git('rev-parse', 'HEAD'));
  });
});
