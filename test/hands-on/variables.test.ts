import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { engine } from '../support/engine';
import { project, shellAgent, textOf } from '../support/project';
import { describeIf } from '../support/requirements';

type Project = ReturnType<typeof project>;

const SECRET = 'made-up-4f9c1e7b';
const OTHER = 'another-0d2a66c3';

const replyOf = (task) => task.turns.findLast(({ role }) => role === 'agent').content;
const create = (p: Project, code: string) => p.lazy('create', '--code', code, '--goal', 'Do it');

async function set(p: Project, owner: string, name: string, value: string) {
  const { code, stdout, stderr } = await p.run(['env', 'set', owner, name], {
    input: `${value}\n`,
  });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

/** The files of the project's state that hold a text. */
function holders(p: Project, text: string) {
  const { folder } = p.layout();
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text))
    .map((path) => relative(folder, path));
}

test("gives a task its own and the project's, and no one else its own", async () => {
  // Lengths, since the values themselves would be masked.
  const p = project({ agent: 'echo "$LAZY_TURN_KIND ${#KEY} ${REGION:-none}"' });
  await create(p, 't');
  expect(await set(p, '--project', 'REGION', 'eu')).toContain('not masked');
  await set(p, '--project', 'KEY', 'for-everyone');
  expect(await set(p, 't', 'KEY', SECRET)).not.toContain('not masked');
  expect(await p.lazy('env', 'list', 't')).toEqual([
    { name: 'KEY', scope: 'task' },
    { name: 'REGION', scope: 'project' },
  ]);
  expect(statSync(p.layout().variables).mode & 0o777).toBe(0o600);

  await p.lazy('start', 't');
  expect(replyOf(await p.settled('t'))).toBe('work 16 eu');
  expect(await p.text('ask', 't', '-m', 'What have you got?')).toContain('ask 0 none');
  await p.lazy('clone', 't', '--code', 'copy');
  await p.lazy('start', 'copy');
  expect(replyOf(await p.settled('copy'))).toBe('work 12 eu');

  await p.lazy('env', 'unset', 't', 'KEY');
  await p.lazy('unblock', 't', '-m', 'Again');
  expect(replyOf(await p.settled('t'))).toBe('work 12 eu');
  expect((await p.refusal('env', 'unset', 't', 'KEY')).remedy.command).toContain('--project');
});

test('refuses bad names and values without quoting a value', async () => {
  const p = project();
  const client = await p.connect();
  const refusalOf = (name: string, value = SECRET) =>
    client.call('lazy/env/set', { task: null, name, value }).then(
      () => 'accepted',
      (error) => (error.message.includes(SECRET) ? 'quoted' : error.code),
    );
  for (const name of ['LAZY_TASK', 'HOME', 'PATH', 'https_proxy', 'ANTHROPIC_API_KEY', 'GIT_DIR']) {
    expect(await refusalOf(name), name).toBe('reserved_variable');
  }
  for (const name of ['', '1A', `KEY=${SECRET}`, 'A'.repeat(129)]) {
    expect(await refusalOf(name), name).toBe('invalid_variable_name');
  }
  for (const value of [' ', `${SECRET}\0`, '\ud800', SECRET.repeat(2049)]) {
    expect(await refusalOf('KEY', value)).toBe('invalid_variable_value');
  }
  for (const name of ['A', 'B', 'C']) {
    expect(await refusalOf(name, 'x'.repeat(32 * 1024))).toBe('accepted');
  }
  expect(await refusalOf('D', 'x'.repeat(32 * 1024))).toBe('too_many_variables');
  await expect(
    client.call('lazy/env/set', { name: 'KEY', value: SECRET } as never),
  ).rejects.toMatchObject({ code: 'invalid_params' });

  for (const words of [['KEY', SECRET], [`KEY=${SECRET}`], ['KEY']]) {
    const { code, stdout, stderr } = await p.run(['env', 'set', '--project', ...words]);
    expect(code).toBe(2);
    expect(stdout + stderr).not.toContain(SECRET);
  }
});

test('keeps no value that an agent, a hook or a check prints', async () => {
  const p = project({
    agent: `call() { lazy-agent call "$1" "$2" > /dev/null; }
      if [ "$LAZY_TURN_KIND" = ask ]; then
        printf 'It was made-up-'; await_file rest; printf 4f9c1e7b.; exit
      fi
      [ $turn = 1 ] || { echo "failed with $KEY" >&2; exit 3; }
      echo "complaint $KEY" >&2
      echo x > production.yml
      call lazy_commit '{"message": "Use '$KEY'", "files": ["production.yml"]}'
      call lazy_update_progress '{"message": "Trying '$KEY'"}'
      call lazy_raise '{"blocking": false, "content": "Rotate '$KEY'", "options": ["Keep '$KEY'"]}'
      call lazy_report '{"sections": [{"kind": "commentary", "body": "Used '$KEY'"}]}'
      echo "log $KEY" > "$HOME/log"; call lazy_artifact_add '{"path": "'$HOME'/log"}'; rm "$HOME/log"
      call lazy_final '{"note": "Done with '$KEY'"}'
      printf 'reply made-up-'; await_file go; echo 4f9c1e7b`,
    config: {
      automation: { setup: 'echo "setup $KEY"', accept_check: 'echo "check $KEY"; exit 1' },
    },
  });
  writeFileSync(
    join(p.root, '.git/hooks/pre-commit'),
    '#!/bin/sh\necho "hook $KEY"; git add -A\n',
    {
      mode: 0o755,
    },
  );
  const task = await create(p, 't');
  const client = await p.connect();
  await client.call('lazy/env/set', { task: 't', name: 'KEY', value: SECRET, requestId: 'once' });
  await set(p, 't', 'STAGE', 'production');
  const log = () => textOf(join(p.layout().taskFolder(task.id), 'output.log'));

  await p.lazy('start', 't');
  await expect.poll(log, { timeout: 60_000 }).toContain('reply ');
  // The running agent still has the old value.
  await set(p, 't', 'KEY', OTHER);
  p.release(task, 'go');
  expect(replyOf(await p.settled('t'))).toBe('reply [masked:KEY]');
  for (const word of ['setup', 'complaint', 'hook'])
    expect(log()).toContain(`${word} [masked:KEY]`);
  expect(p.git('show', '--format=%s', '--name-only', 'lazy/t').split(/\n+/).slice(0, 2)).toEqual([
    'Use [masked:KEY]',
    'production.yml',
  ]);
  expect(await p.text('raised', 't', '--json')).toContain('Rotate [masked:KEY]');
  expect(holders(p, 'log [masked:KEY]')).toHaveLength(1);

  const ask = await client.call('lazy/threads/post', { task: 't', intent: 'ask', body: 'Which?' });
  const { stream } = await client.call('lazy/threads/watch', { task: 't', message: ask.id });
  let live = '';
  for await (const piece of client.read(stream)) {
    live += piece.toString();
    p.release(task, 'rest');
  }
  expect(live).toBe('It was [masked:KEY].');
  expect((await p.refusal('accept', 't', '--yes')).message).toContain('check [masked:KEY]');
  await p.lazy('unblock', 't', '-m', 'Again');
  await p.run(['wait', 't']);
  expect(await p.text('show', 't')).toContain('failed with [masked:KEY]');

  await p.lazy('daemon', 'stop');
  expect(holders(p, SECRET)).toEqual([]);
  expect(holders(p, OTHER)).toEqual(['variables.json']);
});

test("watch shows a turn's prompt on one line, masked", async () => {
  const p = project();
  await p.lazy(
    'create',
    '--code',
    't',
    '--goal',
    'Sign in',
    '--prompt',
    `Use ${SECRET}\nto sign in.`,
  );
  await set(p, 't', 'KEY', SECRET);
  await p.lazy('start', 't');
  await p.settled('t');

  expect(await p.text('watch', 't')).toContain('[lazy] Prompt: Use [masked:KEY] to sign in.\n');
});

test("deletes a task's when it ends, and after a crash between the two", async () => {
  const p = project();
  for (const code of ['accepted', 'rejected']) await p.work(code);
  for (const code of ['idle', 'open']) await create(p, code);
  for (const code of ['accepted', 'rejected', 'idle']) await set(p, code, 'KEY', SECRET);
  await set(p, 'open', 'KEY', OTHER);
  const { variables } = p.layout();
  const before = textOf(variables);

  await p.lazy('accept', 'accepted', '--yes');
  await p.lazy('reject', 'rejected', '--reason', 'No', '--yes');
  await p.lazy('close', 'idle', '--reason', 'No', '--yes');
  expect(textOf(variables)).not.toContain(SECRET);
  const late = await p.run(['env', 'set', 'idle', 'KEY', '--json'], { input: SECRET });
  expect(JSON.parse(late.stdout).error.code).toBe('task_ended');
  // Before any value is asked for.
  expect((await p.refusal('env', 'set', 'idle', 'KEY')).code).toBe('task_ended');

  await p.killDaemon();
  writeFileSync(variables, before);
  writeFileSync(`${variables}.0123456789ab.tmp`, before);
  await p.lazy('reopen', 'idle');
  expect(await p.lazy('env', 'list', 'idle')).toEqual([]);
  expect(await p.lazy('env', 'list', 'open')).toEqual([{ name: 'KEY', scope: 'task' }]);
  await p.lazy('env', 'unset', 'open', 'KEY');
  expect(existsSync(variables)).toBe(false);
  await p.lazy('daemon', 'stop');
  expect(holders(p, SECRET)).toEqual([]);
});

test('names a damaged file without quoting it, and starts no agent without it', async () => {
  const p = project();
  await create(p, 't');
  await p.lazy('daemon', 'stop');
  writeFileSync(p.layout().variables, `{"project": {"KEY": ${SECRET}`);

  expect((await p.refusal('env', 'list')).code).toBe('variables_damaged');
  expect((await p.refusal('start', 't')).code).toBe('variables_damaged');
  await p.lazy('daemon', 'stop');
  expect(holders(p, 'made-up')).toEqual(['variables.json']);
});

describeIf('engine', 'in a container', () => {
  test('a change reaches the next process of the same container, and not the engine', async () => {
    const p = project({
      runner: 'docker',
      config: { agents: { script: shellAgent('echo "$KEY ${#KEY}"') } },
    });
    await create(p, 't');
    await set(p, 't', 'KEY', SECRET);
    await p.lazy('start', 't');
    expect(replyOf(await p.settled('t'))).toBe('[masked:KEY] 16');
    const containers = await p.containers();
    expect(containers).toHaveLength(1);
    const inspected = await engine().docker.getContainer(containers[0]).inspect();
    expect(JSON.stringify(inspected)).not.toContain(SECRET);

    await set(p, 't', 'KEY', `${OTHER}-2`);
    await p.lazy('unblock', 't', '-m', 'Again');
    expect(replyOf(await p.settled('t'))).toBe('[masked:KEY] 18');
    expect(await p.text('shell', 't', '--', 'printenv', 'KEY')).toBe(`${OTHER}-2\n`);
    expect(await p.containers()).toEqual(containers);

    await p.lazy('close', 't', '--reason', 'Done', '--yes');
    await p.lazy('daemon', 'stop');
    expect([...holders(p, SECRET), ...holders(p, OTHER)]).toEqual([]);
  });
});
