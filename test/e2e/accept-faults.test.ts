import { execSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { reusedProject } from '../support/reused-project';

const CHANGES_A_AND_ADDS_C = 'echo task > a; echo c > c; commit Change';
const ADDS_ITS_OWN_FILE = 'echo x > "$LAZY_TASK"; commit Add';

const reuse = reusedProject();

describe("the user's checkout", () => {
  test('has the new file and is clean', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    await p.lazy('accept', t);

    expect(textOf(join(p.root, 'c'))).toBe('turn 1\n');
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test('keeps its edited, staged and untracked files, and none of them lands', async () => {
    const { p, t } = await reuse({ agent: 'echo task > a; commit Change' });
    await p.work(t);
    const own = { b: 'edited\n', staged: 'staged\n', untracked: 'untracked\n' };
    writeFiles(p.root, own);
    p.git('add', 'staged');

    await p.lazy('accept', t);
    expect(p.git('status', '--porcelain')).toBe(' M b\nA  staged\n?? untracked');
    for (const [name, content] of Object.entries(own))
      expect(textOf(join(p.root, name))).toBe(content);
    expect(p.git('show', '--format=', '--name-only')).toBe('a');
    expect(p.git('stash', 'list')).toBe('');
  });

  test.each([
    ['an edit to a file that the task changes', 'a', ''],
    ['an untracked file where the task adds one', 'c', ''],
    ['an ignored file where the task adds one', 'c', 'c\n'],
  ])('with %s is named in a refusal that changes nothing', async (_case, file, ignored) => {
    const { p, t } = await reuse({ agent: CHANGES_A_AND_ADDS_C });
    const task = await p.work(t);
    writeFiles(p.root, { [file]: 'mine\n', '.gitignore': ignored });
    const before = [p.git('rev-parse', 'main'), p.git('status', '--porcelain', '--ignored')];

    const { message, remedy } = await p.refusal('accept', t);
    expect(message).toContain(p.root);
    expect(remedy.files).toEqual([file]);
    expect([p.git('rev-parse', 'main'), p.git('status', '--porcelain', '--ignored')]).toEqual(
      before,
    );
    expect(readFileSync(join(p.root, file), 'utf8')).toBe('mine\n');
    expect(await p.lazy('show', t)).toMatchObject({
      status: 'blocked',
      head: task.head,
      problem: null,
    });

    if (file === 'a') p.git('checkout', '--', 'a');
    else rmSync(join(p.root, file));
    expect(await p.lazy('accept', t)).toMatchObject({ status: 'complete' });
  });

  test('is refused by cause in each state, and the same task lands once that has passed', async () => {
    const p = project({ agent: CHANGES_A_AND_ADDS_C });
    const task = await p.work('t');
    const linked = join(p.box.folder, 'linked');
    p.git('switch', '--quiet', '--detach');
    p.git('worktree', 'add', '--quiet', linked, 'main');
    const sh = (script: string) => execSync(script, { cwd: linked, env: p.env, stdio: 'pipe' });
    const [indexLock, refLock] = ['worktrees/linked/index', 'refs/heads/main'].map(
      (name) => `../project/.git/${name}.lock`,
    );

    for (const [code, enter, leave] of [
      ['checkout_busy', 'git bisect start', 'git bisect reset'],
      ['checkout_locked', `: >${indexLock}`, `rm ${indexLock}`],
      ['ref_locked', `: >${refLock}`, `rm ${refLock}`],
      [
        'signing_failed',
        'git config commit.gpgSign true; git config gpg.program false',
        'git config commit.gpgSign false',
      ],
    ]) {
      sh(enter);
      expect((await p.refusal('accept', 't')).code).toBe(code);
      sh(leave);
      expect([p.git('rev-parse', 'main'), String(sh('git status -s'))]).toEqual([task.base, '']);
    }

    expect(await p.lazy('accept', 't')).toMatchObject({ status: 'complete' });
    expect([textOf(join(linked, 'a')), textOf(join(p.root, 'a'))]).toEqual(['task\n', 'a\n']);
    expect(String(sh('git status -s'))).toBe('');
  });

  test('stays on its own branch when that is not the target', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    p.git('switch', '--quiet', '--create', 'mine');

    await p.lazy('accept', t);
    expect(p.git('status', '--porcelain', '--branch')).toBe('## mine');
    expect(p.git('show', 'main:c')).toBe('turn 1');
  });
});

describe('several tasks from one base', () => {
  test('all land without a sync, even when they are accepted at once', async () => {
    const { p } = await reuse({ agent: ADDS_ITS_OWN_FILE });
    for (const code of ['one', 'two', 'three', 'four']) await p.work(code);

    await Promise.all([
      p.lazy('accept', 'one', 'two'),
      p.lazy('accept', 'three'),
      p.lazy('accept', 'four'),
    ]);
    expect(p.git('ls-files')).toBe('a\nb\nfour\none\nthree\ntwo');
    expect(p.git('rev-list', '--count', '--no-merges', 'main')).toBe('5');
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test('that conflict are refused with the files, and land once the conflict is resolved', async () => {
    const { p } = await reuse({ agent: 'echo "$LAZY_TASK" > a; commit Change' });
    await p.work('first');
    const second = await p.work('second');

    const refusal = await p.refusal('accept', 'first', 'second');
    expect(refusal).toMatchObject({ code: 'merge_conflict', remedy: { files: ['a'] } });
    expect(refusal.message).toContain('second has not landed');
    expect(p.git('show', 'main:a')).toBe('first');

    const git = p.box.gitIn(second.worktree);
    expect(() => git('merge', 'main')).toThrow();
    writeFiles(second.worktree, { a: 'both\n' });
    const unfinished = await p.refusal('accept', 'second');
    expect(unfinished.code).toBe('worktree_mid_merge');
    execSync(unfinished.remedy.command, { env: p.env });
    await p.lazy('accept', 'second');
    expect(p.git('log', '--format=%s', '--', 'a')).toBe('Do second\nDo first\nFirst commit');
    expect(p.git('show', 'main:a')).toBe('both');
  });

  test('one task that is accepted twice at once lands once', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    const results = await Promise.all([p.run(['accept', t]), p.run(['accept', t])]);

    expect(results.map(({ code }) => code).sort()).toEqual([0, 1]);
    expect(p.git('rev-list', '--count', 'main')).toBe('2');
  });
});

describe('the gates', () => {
  test('refuse uncommitted files, no change, and a head other than the one reviewed', async () => {
    const { p, t } = await reuse({
      agent: 'case $turn in 1) ;; 2) echo c > c;; 3) commit Add;; esac',
    });
    const first = await p.work(t);
    expect(await p.refusal('accept', t)).toMatchObject({ code: 'no_changes' });

    await p.lazy('resume', t);
    await p.settled(t);
    const { code, remedy } = await p.refusal('accept', t);
    expect([code, remedy.files]).toEqual(['dirty_worktree', ['c']]);

    await p.lazy('rpc', remedy.action.method, JSON.stringify(remedy.action.params));
    const last = await p.settled(t);
    expect(await p.refusal('accept', t, '--head', first.head)).toMatchObject({
      code: 'head_moved',
    });
    expect(last.history.map(({ to }) => to)).not.toContain('merging');

    await p.lazy('accept', t, '--head', last.head.slice(0, 8), '--commit-message', 'My own words');
    expect(p.git('log', '-1', '--format=%B')).toBe(`My own words\n\nLazy-Task: ${last.id}`);
  });
});

describe('after the merge', () => {
  test('a clean-up that fails is reported as pending, and retried until it works', async () => {
    const p = project();
    const task = await p.work('t');
    // Git cannot keep the task's head under refs/lazy/ while a file has that name.
    const obstacle = join(p.root, '.git/refs/lazy');
    rmSync(obstacle, { recursive: true, force: true });
    writeFiles('/', { [obstacle]: `${task.head}\n` });

    const refusal = await p.refusal('accept', 't');
    expect(refusal).toMatchObject({ code: 'cleanup_failed' });
    expect(refusal.message).toContain('The work of t has landed');
    expect(await p.lazy('show', 't')).toMatchObject({ status: 'complete' });
    expect(existsSync(task.worktree)).toBe(true);

    rmSync(obstacle);
    await expect
      .poll(async () => (await p.lazy('show', 't')).problem, { interval: 300 })
      .toBeNull();
    expect(existsSync(task.worktree)).toBe(false);
    expect(p.git('branch', '--list', 'lazy/*')).toBe('');
  });

  /** Kills the daemon while git is writing the task's file into the checkout. */
  async function killedMidAccept() {
    const p = project({ agent: 'echo slow > c.slow; commit Add' });
    const [reached, gate] = ['reached', 'gate'].map((name) => join(p.box.folder, name));
    p.commit({ '.gitattributes': '*.slow filter=slow\n' });
    p.git(
      'config',
      'filter.slow.smudge',
      `echo yes > ${reached}; until [ -e ${gate} ]; do sleep 0.05; done; cat`,
    );
    await p.work('t');

    const accepting = p.background('accept', 't');
    await expect.poll(() => textOf(reached)).toBe('yes\n');
    await p.killDaemon();
    expect(await accepting.exited).toBe(1);
    writeFiles('/', { [gate]: '' });
    return p;
  }

  async function expectLandedOnce(p) {
    expect(await p.lazy('wait', 't')).toMatchObject({ status: 'complete' });
    expect(p.git('log', '--format=%s', '--', 'c.slow')).toBe('Do t');
    expect(p.git('status', '--porcelain')).toBe('');
    expect(existsSync(join(p.root, '.git/index.lock'))).toBe(false);
  }

  test('a daemon that is killed while files are being written lands the work exactly once', async () => {
    await expectLandedOnce(await killedMidAccept());
  });

  test('an accept whose outcome git cannot yet tell stays merging until it can', async () => {
    const p = await killedMidAccept();
    const gitconfig = textOf(join(p.box.home, '.gitconfig'));
    writeFiles(p.box.home, { '.gitconfig': '[broken' });
    await expect
      .poll(() => p.lazy('list'), { interval: 300 })
      .toMatchObject([{ status: 'merging', problem: { code: expect.any(String) } }]);

    writeFiles(p.box.home, { '.gitconfig': gitconfig });
    await expectLandedOnce(p);
  });
});
