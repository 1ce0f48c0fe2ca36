import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, type ProjectOptions, shellAgent } from '../support/project';
import { describeIf } from '../support/requirements';

const LINES = Array.from({ length: 12 }, (_, index) => `line ${index}\n`).join('');
const FILES = { 't/a': LINES, 't/b': 'b\n', 't/c': 'c\n', free: 'free\n' };
const EDIT_A = 'sed "s/line 0/edited/" t/a > new; mv new t/a';
const call = (tool: string, params: object) =>
  `lazy-agent call ${tool} '${JSON.stringify(params)}'`;

/** An agent that runs one script each time that it is prompted, nudges included. */
const inTurn = (...scripts: string[]) =>
  shellAgent(`case $turn in\n${scripts.map((s, i) => `${i + 1}) ${s} ;;\n`).join('')}esac`, {
    env: { TAKES_NUDGES: '1' },
  });

async function started(scripts: string[], options: ProjectOptions = {}) {
  const p = project({
    ...options,
    repository: { files: FILES },
    config: {
      permissions: { protected: ['t/**'] },
      agents: { script: inTurn(...scripts) },
      ...options.config,
    },
  });
  const client = await p.connect();
  const get = () => client.call('lazy/tasks/get', { task: 't' });
  const rest = () => client.call('lazy/tasks/wait', { tasks: ['t'] }).then(get);
  await p.start('t');
  const task = await rest();
  return {
    ...{ p, client, get, task },
    prompt: (run: number) => p.prompt(task, run),
    read: (path: string) => readFileSync(join(task.worktree!, path), 'utf8'),
    list: () => client.call('lazy/protected/list', { task: 't' }),
    decide: (decision: 'approved' | 'rejected' | null, files: string[], head?: string) =>
      client.call('lazy/protected/decide', { task: 't', files, decision, head }),
    unblock: () => client.call('lazy/turns/unblock', { task: 't', message: 'Go on' }).then(rest),
  };
}

const refusedWith = (code: string) => expect.objectContaining({ code });

describe('a change to a protected file', () => {
  test('is nudged once for each content, and awaits a decision on that content', async () => {
    const t = await started([
      `${EDIT_A}; echo more >> t/b; commit Edit`,
      `${call('lazy_justify_protected', { file: 't/a', reason: 'It was \u001b[31mwrong.' })}
        ${call('lazy_justify_protected', { file: 't/b', reason: 'x' })} 2> "$HOME/refused" || true`,
      'echo x > free; commit Free',
      'echo again >> t/a; commit Again',
    ]);
    expect(t.task.status).toBe('conflict');
    expect(t.prompt(2)).toContain('- "t/a": changed');
    expect(t.prompt(2)).not.toContain('t/b');
    expect((await t.list()).items).toMatchObject([{ path: 't/a', decision: null, nudged: true }]);
    expect(await t.p.text('protected', 't')).toMatch(/undecided +t\/a .*\n.*reason: It was wrong/);

    await expect(t.decide('approved', ['t/a', 't/b'])).rejects.toEqual(
      refusedWith('not_protected'),
    );
    const { files } = await t.p.lazy('protected', 't', '--approve', 't/a');
    expect(files).toMatchObject([{ decision: 'approved' }]);
    expect(await t.get()).toMatchObject({ status: 'blocked' });
    expect(await t.unblock()).toMatchObject({ status: 'blocked', turnCount: 3 });

    expect(await t.unblock()).toMatchObject({ status: 'conflict', turnCount: 5 });
    expect((await t.list()).items).toMatchObject([{ decision: null, justification: null }]);
    await expect(t.decide('approved', ['t/a'], t.task.head!)).rejects.toEqual(
      refusedWith('head_moved'),
    );
  });

  test('keeps its decision through syncs that change other lines of the file', async () => {
    const t = await started([`${EDIT_A}; commit Edit`]);
    await t.decide('approved', ['t/a']);
    for (const upstream of [`${LINES}one\n`, `${LINES}one\ntwo\n`]) {
      t.p.commit({ 't/a': upstream });
      await t.client.call('lazy/sync/run', { task: 't' });
      expect(t.read('t/a')).toBe(upstream.replace('line 0', 'edited'));
      expect((await t.list()).items).toMatchObject([{ decision: 'approved', nudged: true }]);
    }
    expect(await t.decide(null, ['t/a'])).toEqual({ undecided: 1, rejected: 0 });
    expect(await t.get()).toMatchObject({ status: 'conflict' });
  });
});

async function checkRestore(runner: 'host' | 'docker') {
  const t = await started(
    [
      `${EDIT_A}; mv t/b moved; rm t/c; echo '# x' > Dockerfile.lazy; commit Edit
        echo unsaved >> t/a; echo unsaved > t/b; echo unsaved >> free; git add t/a`,
      'true',
      `git status --short > "$HOME/status"; git log -1 --format='%an: %s' >> "$HOME/status"
        git show $(echo "$prompt" | sed -n 's/^.git show \\([0-9a-f]*\\).*/\\1/p') > "$HOME/kept"
        ${EDIT_A}; commit Again`,
    ],
    { runner },
  );
  await t.decide('approved', ['t/c']);
  await t.decide('rejected', ['t/a', 't/b', 'Dockerfile.lazy']);
  expect(await t.unblock()).toMatchObject({ status: 'conflict' });

  const home = (name: string) => readFileSync(t.p.homeFile(t.task, name), 'utf8');
  expect(home('status')).toBe(' M free\nlazy: Restore protected files\n');
  expect(home('kept').match(/^\+unsaved$/gm)).toHaveLength(2);
  expect(t.prompt(3)).toMatch(/reviewer rejected[^]*"t\/b"\n- "moved"/);
  expect(t.p.git('diff', '--name-status', 'main', 'lazy/t^')).toBe('D\tt/c');
  expect(t.read('t/b')).toBe('b\n');
  expect(existsSync(join(t.task.worktree!, 'moved'))).toBe(false);

  const { items, restored } = await t.list();
  expect(items.map(({ path, decision }) => [path, decision])).toEqual([
    ['t/a', null],
    ['t/c', 'approved'],
  ]);
  expect(restored.map(({ path }) => path).sort()).toEqual([
    ...['Dockerfile.lazy', 'moved', 't/a', 't/b'],
  ]);
}

describeIf('engine', 'in a container', () => {
  test('a rejected file is restored, and git there shows it', () => checkRestore('docker'));
});

describe('a rejected file', () => {
  test('is restored before the next turn, and no uncommitted work is lost', () =>
    checkRestore('host'));

  test('is restored once, and the agent is told once, when the launch fails first', async () => {
    const scripts = [`${EDIT_A}; commit Edit`];
    const t = await started(scripts);
    await t.decide('rejected', ['t/a']);
    t.p.configure({ agents: { script: { harness: 'command', command: ['no-such-program'] } } });
    await expect(t.unblock()).rejects.toEqual(refusedWith('program_not_found'));
    expect(t.read('t/a')).toBe(LINES);

    await t.p.killDaemon();
    t.p.configure({ agents: { script: inTurn(...scripts) } });
    for (let resumes = 0; resumes < 2; resumes++) {
      await t.p.lazy('resume', 't');
      await t.p.lazy('wait', 't');
    }
    // Earlier prompts come back quoted, as history.
    expect(t.prompt(3)).toMatch(/^- "t\/a"$/m);
    expect(t.prompt(4)).not.toMatch(/^- "t\/a"$/m);
    expect(t.p.git('log', '--format=%s', 'main..lazy/t')).toBe('Restore protected files\nEdit');
  });

  test('that became a folder comes back, unless a repository is in the way', async () => {
    const t = await started([
      'rm t/b; mkdir t/b; echo x > t/b/x; commit Edit; echo y > t/b/y; git init -q t/b/nested',
    ]);
    await t.decide('rejected', ['t/b']);
    await expect(t.unblock()).rejects.toEqual(refusedWith('dirty_worktree'));
    expect(t.read('t/b/y')).toBe('y\n');

    rmSync(join(t.task.worktree!, 't/b/nested'), { recursive: true });
    await t.unblock();
    expect(t.read('t/b')).toBe('b\n');
    const [, kept] = /^`git show (\w+)`/m.exec(t.prompt(3))!;
    expect(t.p.git('show', `${kept}:t/b/y`)).toBe('y');
  });
});

describe('maintain and react rules', () => {
  const rule = (title: string, pattern: string) => ({
    title,
    pattern,
    instructions: `Do ${title}.`,
  });
  const automation = {
    maintain: [rule('log', 'CHANGELOG.md'), rule('docs', 'docs/**')],
    react: [rule('styles', '*.css')],
  };
  const justify = (reason: string) => call('lazy_justify_maintain', { group: 'log', reason });

  test('nudge once for each turn that neglects a group, or that matches a react rule anew', async () => {
    const t = await started(
      [
        'true',
        'mkdir docs; echo x > docs/a.css; commit Style',
        justify('First'),
        `echo x > free; commit Free; ${justify('Second')}`,
        'true',
        'true',
        'echo x > docs/b.css; commit Style',
      ],
      { config: { automation } },
    );
    const groups = async () => (await t.client.call('lazy/maintained/list', { task: 't' })).groups;
    expect(t.task.turnCount).toBe(1);
    expect(await groups()).toEqual([]);

    await t.unblock();
    expect(t.prompt(3)).toMatch(/Do log\.[^]*"docs\/a\.css"\n\nDo styles\./);
    expect(t.prompt(3)).not.toContain('Do docs.');

    t.p.commit({ 'upstream.css': 'x\n' });
    await t.client.call('lazy/sync/run', { task: 't' });
    // An earlier turn's update does not answer for this turn, but this turn's reason does.
    expect(await t.unblock()).toMatchObject({ turnCount: 5 });
    expect(t.prompt(5).match(/^Do \w+\./gm)).toEqual(['Do docs.']);
    expect(await groups()).toMatchObject([
      { title: 'log', touched: false, reasons: [{ reason: 'Second' }, { reason: 'First' }] },
      { title: 'docs', touched: true, files: ['docs/a.css'], reasons: [] },
    ]);

    // This one commits nothing.
    expect(await t.unblock()).toMatchObject({ turnCount: 6 });

    expect(await t.unblock()).toMatchObject({ turnCount: 8 });
    expect(t.prompt(8).match(/^- .*|^Do \w+\./gm)).toEqual([
      'Do log.',
      '- "docs/b.css"',
      'Do styles.',
    ]);
  });
});
