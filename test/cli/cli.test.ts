import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { reusedProject } from '../support/reused-project';
import { CLI, project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';

const reuse = reusedProject();

describe('bad usage', () => {
  test.each([
    [['lst'], /unknown command 'lst'[^]*Did you mean one of list, lsp/i],
    [['create'], /needs --goal/],
    [
      ['create', '--goal', 'G', '--effort', 'huge'],
      /low, medium, high, xhigh, max[^]*lazy create --help/,
    ],
    [['start', 't', '--goal', 'G'], /not both/],
    [['wait'], /--next/],
    [['accept', 't', '--commit-message', ' '], /--commit-message is blank/],
    [['messages', 'raed'], /not a message's number/],
    [['create', 'Add a thing'], /lazy create --goal 'Add a thing'/],
    [['start', 'Add a thing'], /lazy start --goal 'Add a thing'/],
    [['auth', 'set', 'sk-ant-made-up'], /^(?![^]*made-up)[^]*credential itself/],
    [['wait', 't', '--timeout', 'soon'], /number of seconds/],
    [['rpc', 'lazy/tasks/list', '{'], /not JSON/],
    [['auth', 'set'], /stdin/],
  ])('%j exits 2 and says what is wanted', async (args, expected) => {
    const p = project();
    expect(await p.run(args)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(expected),
    });

    const { code, stdout } = await p.run([...args, '--json']);
    expect([code, JSON.parse(stdout).error]).toMatchObject([
      2,
      { code: 'usage', remedy: { next: expect.any(String) } },
    ]);
  });
});

test('unblock with nothing to send exits 2, and names the flag', async () => {
  const { p, t } = await reuse();
  await p.work(t);
  expect(await p.run(['unblock', t])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--message'),
  });
});

test('a message is shown by its number, even once it is read', async () => {
  const p = project();
  await p.lazy('create', '--goal', 'First');
  for (const goal of ['Second', 'Third'])
    await p.lazy('create', '--goal', goal, '--after', 'first');
  await p.lazy('close', 'first');
  await expect.poll(() => p.lazy('messages'), { timeout: 20_000, interval: 300 }).toHaveLength(2);
  await p.lazy('messages', 'read');

  expect(await p.lazy('messages', '2')).toMatchObject([{ id: 2, state: 'read' }]);
  expect((await p.refusal('messages', '3')).message).toBe('There is no message 3.');
});

test('an accept of several does not say of a task that landed earlier that it has not', async () => {
  const { p, t } = await reuse();
  await p.work(t);
  await p.lazy('accept', t);

  const { code, stderr } = await p.run(['accept', t, 'other']);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`error: ${t} cannot be accepted`)]);
  expect(stderr).toContain('other has not landed');
});

test('the list says what holds up a move, and does not call it a failure', async () => {
  const { p } = await reuse({ agent: 'echo x > "$LAZY_TASK"; commit Add' });
  await p.work('parent');
  await p.work('child', '--parent', 'parent');
  writeFiles((await p.lazy('show', 'child')).worktree, { parent: 'Uncommitted\n' });
  await p.lazy('close', 'parent');

  expect(await p.text('list')).toMatch(/child +blocked \(move unfinished\)/);
});

test('a task is found by its branch too, and a slip in its code gets the nearest', async () => {
  const { p } = await reuse();
  await p.lazy('create', '--goal', 'First thing');

  expect(await p.lazy('show', 'lazy/first-thing')).toMatchObject({ code: 'first-thing' });
  expect((await p.refusal('show', 'frist-thing')).remedy.next).toContain(
    'Did you mean first-thing?',
  );
  expect((await p.refusal('show', '')).message).toBe('The task must not be blank.');
});

test("wait prints the agent's reply, and a JSON diff loses no byte", async () => {
  const { p, t } = await reuse({
    agent: `printf 'caf\\351\\n' > c; commit Add; echo "Which database?"`,
  });
  await p.start(t);

  expect(await p.text('wait', t)).toContain('Which database?');
  expect(Buffer.from((await p.lazy('diff', t)).patchBase64, 'base64').toString('latin1')).toContain(
    '+café',
  );
});

describe('finding the project', () => {
  test('works from a subfolder and through -C, and says what to do elsewhere', async () => {
    const p = project();
    await p.lazy('create', '--goal', 'G');
    mkdirSync(join(p.root, 'deep/er'), { recursive: true });
    const bare = p.box.repository({ name: 'bare' });

    expect((await p.run(['list'], { cwd: join(p.root, 'deep/er') })).stdout).toMatch(
      /^TASK.*\ng +backlog/,
    );
    expect((await p.run(['-C', p.root, 'list'], { cwd: p.box.home })).code).toBe(0);
    expect(await p.refusal('-C', p.box.home, 'list')).toMatchObject({ code: 'not_a_repository' });
    expect(await p.refusal('-C', bare.root, 'list')).toMatchObject({
      remedy: { command: 'lazy init' },
    });
  });
});

describe('init', () => {
  const files = { 'package.json': '{}', 'package-lock.json': '{}' };

  test('detects the branch, the remote and the set-up, and asks before it adopts the set-up', async () => {
    const p = project({ config: null, repository: { branch: 'trunk', files } });
    p.git('remote', 'add', 'upstream', join(p.box.folder, 'nowhere.git'));
    expect(await p.run(['init'])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/npm ci[^]*--yes/),
    });
    expect(existsSync(join(p.root, 'lazy.toml'))).toBe(false);

    expect(await p.lazy('init', '--yes')).toMatchObject({
      written: true,
      defaultBranch: 'trunk',
      remote: 'upstream',
      engine: null,
      problems: [{ code: expect.stringMatching(/^engine_/) }],
    });
    expect(await p.text('config', 'get', 'automation.setup')).toContain('npm ci');
    expect(await p.lazy('config')).toMatchObject({ errors: [], warnings: [] });
    expect(p.git('status', '--porcelain')).toBe('?? lazy.toml');
  });

  test('leaves an existing file as it is', async () => {
    const { p } = await reuse();
    const before = textOf(join(p.root, 'lazy.toml'));

    expect(await p.lazy('init')).toMatchObject({ written: false });
    expect(textOf(join(p.root, 'lazy.toml'))).toBe(before);
  });
});

describeIf('engine', 'init with an engine', () => {
  test('names the engine', async () => {
    const p = project({ config: null, runner: 'docker' });
    expect(await p.lazy('init')).toMatchObject({
      engine: expect.stringMatching(/^(Docker|Podman) \d/),
      problems: [],
    });
  });
});

describe('lazy.toml', () => {
  test('that is broken stops turns with key and line, and never stops reads', async () => {
    const p = project();
    await p.work('t');
    writeFiles(p.root, { 'lazy.toml': '[runner]\ntype = "host"\nnetwork = "wide"\n' });

    expect((await p.refusal('resume', 't')).message).toMatch(
      /(?=.*runner\.network)(?=.*line 3|.*:3).*proxied/,
    );
    expect(await p.refusal('config')).toMatchObject({ code: 'invalid_config' });
    expect((await p.run(['doctor'])).code).toBe(1);
    await p.killDaemon();
    expect(await p.text('diff', 't', '--name-only')).toBe('c\n');
    expect(await p.text('diff', 't', '--name-only', '--full-branch')).toBe('c\n');

    await p.lazy('config', 'set', 'runner.network', 'none');
    expect(await p.lazy('config', 'get', 'runner.network')).toMatchObject({
      value: 'none',
      source: 'file',
    });
  });

  test('with an unknown key warns at the start of a turn, and names the nearest', async () => {
    const config = { runner: { netwrok: 'none' } };
    const { p } = await reuse({ agent: 'await_file never', config });
    const { code, stderr } = await p.run(['start', '--goal', 'G']);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/netwrok.*runner\.network/)]);
  });
});

describe('long text', () => {
  test('comes from stdin or a file, however the file was saved', async () => {
    const { p } = await reuse();
    writeFiles(p.root, { 'plan.txt': Buffer.from('\ufeffGröße\r\nzwei\r\n', 'utf16le') });
    await p.run(['create', '--goal', 'Piped'], { input: 'From stdin\n' });
    await p.lazy('create', '--goal', 'File', '--prompt-file', 'plan.txt');

    expect((await p.lazy('show', 'piped')).prompt).toBe('From stdin\n');
    expect((await p.lazy('show', 'file')).prompt).toBe('Größe\nzwei\n');
    expect(readdirSync(join(p.env.LAZY_HOME, 'recovery'))).toEqual([]);
    expect(await p.refusal('create', '--goal', 'G', '--prompt-file', 'none.txt')).toMatchObject({
      code: 'file_unreadable',
    });
  });

  test('that could not be delivered is kept in a file that the error names', async () => {
    const { stderr } = await project().run(['unblock', 'misspelt'], {
      input: 'A page of feedback',
    });
    expect(readFileSync(/Your text is in (.*)\.$/m.exec(stderr)![1], 'utf8')).toBe(
      'A page of feedback',
    );
  });
});

test("an agent's control sequences never reach the terminal", async () => {
  const { p, t } = await reuse({
    agent: `evil=$(printf '\\033]0;title\\007\\033[2J\\302\\2330m'); echo "before\${evil}after"
      echo x > "name$evil"; lazy-agent call lazy_commit '{"message": "a\\u001b[31mb"}' > /dev/null; echo y > "more$evil"`,
  });
  await p.work(t);

  for (const args of [
    ['show', t],
    ['show', t, '--json'],
    ['status', t],
    ['watch', t],
    ['diff', t, '--stat'],
    ['accept', t],
  ]) {
    const { stdout, stderr } = await p.run(args);
    expect(
      [...(stdout + stderr)].filter((character) => '\x1b\x07\x9b'.includes(character)),
      args.join(' '),
    ).toEqual([]);
  }
  expect(await p.text('show', t)).toMatch(/before.*after/);
});

test('auth keeps a credential private and never prints it, in or outside a project', async () => {
  const p = project({ env: { OPENAI_API_KEY: 'made-up-from-env' } });
  const outside = await p.run(['auth', 'set'], {
    input: 'sk-ant-oat01-made-up\n',
    cwd: p.box.home,
  });
  const listed = await p.text('auth');

  expect(outside.stdout).toBe('Stored the subscription token as anthropic.\n');
  expect(listed).toMatch(
    /anthropic +subscription token +stored in credentials.json\nopenai +API key +OPENAI_API_KEY/,
  );
  expect(listed + (await p.text('doctor'))).not.toContain('made-up');
  expect(statSync(join(p.env.LAZY_HOME, 'credentials.json')).mode & 0o777).toBe(0o600);

  await p.lazy('auth', 'remove', 'anthropic');
  expect(await p.lazy('auth')).toMatchObject([{ name: 'openai' }]);
});

describe('completion', () => {
  function shellWithLazy(p, shell: string, script: string) {
    const lazy = `lazy() { "${process.execPath}" "${CLI}" "$@"; }`;
    const source = `${lazy}\neval "$(lazy completion ${shell})"\n${script}`;
    return execFileSync(shell, ['-c', source], {
      cwd: p.root,
      env: p.env,
      encoding: 'utf8',
    }).trim();
  }

  test('in bash offers commands, flags, choices and the tasks that an action applies to', async () => {
    const p = project();
    await p.work('done');
    await p.lazy('create', '--goal', 'Draft');
    const complete = (words: string) =>
      shellWithLazy(
        p,
        'bash',
        `COMP_WORDS=(lazy ${words}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _lazy; echo "\${COMPREPLY[@]}"`,
      );

    expect(complete('unb')).toBe('unblock');
    expect(complete('daemon re')).toBe('restart');
    expect(complete('close t --allow')).toBe('--allow-dirty');
    expect(complete('start --effort m')).toBe('medium max');
    expect(complete('show d')).toBe('done draft');
    expect(complete('accept ""')).toBe('done');
  });

  describeIf('zsh', 'in zsh', () => {
    test('offers commands', () => {
      const script =
        'compadd() { print -l $found; }; words=(lazy reo); CURRENT=2; _lazy; print $_comps[lazy]';
      expect(shellWithLazy(project(), 'zsh', script)).toBe('reopen\n_lazy');
    });
  });
});

test('the playground needs no credential and no engine, and cleans up after itself', async () => {
  const p = project();
  const scratch = join(p.box.folder, 'scratch');
  mkdirSync(scratch);
  const { code, stdout } = await p.run(['playground'], {
    cwd: scratch,
    extraEnv: { TMPDIR: scratch },
  });

  expect(code).toBe(0);
  expect(stdout).toMatch(
    /a small script, not a model[^]*lazy unblock[^]*pass 4[^]*git log[^]*Add a way to include a tip/,
  );
  expect(readdirSync(scratch)).toEqual([]);
  expect(existsSync(p.env.LAZY_HOME)).toBe(false);
});
