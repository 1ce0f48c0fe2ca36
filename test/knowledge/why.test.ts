import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Hover, MarkupContent } from 'vscode-languageserver';
import { CancellationTokenSource } from 'vscode-jsonrpc';
import { parseFileLine, speakerOf } from '../../shared/why-wording';
import { fileUri, lspEditor } from '../support/lsp-editor';
import { mcpClient } from '../support/mcp-client';
import { CLI, runInHost } from '../support/project';
import { writeFiles } from '../support/sandbox-folder';
import { suiteProject } from '../support/suite-project';

const p = suiteProject({
  agent:
    'sh -e "$STEPS/$LAZY_TASK" && commit "Turn $turn of $LAZY_TASK" || true; echo "Did $turn."',
});
const steps = () => join(p.box.folder, 'steps');

/** Has the task's next turn run a script, and waits for it to end. */
async function turn(code: string, script: string, ...call: string[]) {
  writeFiles(steps(), { [code]: script });
  await p.lazy(...call);
  return p.settled(code);
}
const start = (code: string, script: string, ...more: string[]) =>
  turn(code, script, 'start', '--code', code, '--goal', `Goal of ${code}`, ...more);
const unblock = (code: string, script: string, message = 'Go on.') =>
  turn(code, script, 'unblock', code, '-m', message);

async function accept(code: string, ...more: string[]) {
  await p.lazy('accept', code, ...more);
  return p.git('rev-parse', 'main');
}

const why = async (place: string, cwd = p.root) =>
  JSON.parse((await runInHost({ args: ['why', place, '--json'], cwd, env: p.env })).stdout);

/** Such as "outer carried, inner wrote, turn 2". */
async function path(place: string, cwd = p.root) {
  const answer = await why(place, cwd);
  if (answer.origin !== 'task') return answer.origin ?? answer.error.code;
  const chain = answer.chain.map(({ task, role }) => `${task} ${role}`);
  return [...chain, `turn ${answer.turn?.number ?? 'unknown'}`].join(', ');
}

beforeAll(() => {
  const agent = readFileSync(join(p.root, 'lazy.toml'), 'utf8');
  writeFiles(p.root, { 'lazy.toml': agent.replace('$STEPS', steps()) });
});

describe('a reviewed task that has landed', () => {
  const RATE = 'const rate = 0.2;';
  let squash: string;

  beforeAll(async () => {
    p.commit({ 'src/tax.js': 'top\nmiddle\nbottom\n' });
    const script = `printf 'top\\nconst base = 1;\\nmiddle\\nconst rate = 0.1;\\nbottom\\n' > src/tax.js`;
    await start('tax', script, '--prompt', 'Charge [tax](command:evil) <b>now</b>, www.a.test.');
    const comment = (line: string, text: string) =>
      p.lazy('comment', 'tax', '--file', 'src/tax.js', '--line', line, '-m', text);
    await comment('4', 'The rate is a fifth.');
    await comment('2', 'Good base.');
    await unblock('tax', "sed -i 's/0.1/0.2/' src/tax.js", 'See my comments.');
    // The target moves, so the squash's lines are not where the task's head has them.
    p.commit({ 'src/tax.js': 'header\n\n\n\ntop\nmiddle\nbottom\n' });
    squash = await accept('tax', '--reason', 'The law asks for it.');
    p.git('mv', 'src/tax.js', 'src/vat "ü":1.js');
    p.git('commit', '--quiet', '-m', 'Rename');
    p.git('mv', 'src/vat "ü":1.js', 'src/vat.js');
    p.commit({ 'src/vat.js': `first\n${readFileSync(join(p.root, 'src/vat.js'), 'utf8')}` });
    p.git('gc', '--quiet', '--prune=now');
  });

  test('is found through its squash, renames and edits, with the talk about that line alone', async () => {
    expect(await why('vat.js:9', join(p.root, 'src'))).toMatchObject({
      ...{ origin: 'task', task: 'tax', goal: 'Goal of tax', commit: squash, file: 'src/vat.js' },
      committed: { line: 9, text: RATE },
      prompt: expect.stringContaining('Charge'),
      turn: { number: 2, request: expect.stringContaining('See my comments.'), reply: 'Did 2.' },
      chain: [{ task: 'tax', accept: { commit: squash, reason: 'The law asks for it.' } }],
      threads: [{ about: 'earlier', messages: [{ body: 'The rate is a fifth.' }] }],
    });
    expect(await why('src/vat.js:7')).toMatchObject({
      turn: { number: 1 },
      threads: [{ about: 'line', messages: [{ body: 'Good base.' }] }],
    });
    const text = await p.text('why', 'src/vat.js:9');
    for (const part of [RATE, 'tax wrote this line in turn 2.', 'a fifth', 'The law asks']) {
      expect(text).toContain(part);
    }
  });

  test("counts lines in the file on disk, also in another of the user's worktrees", async () => {
    const other = join(p.box.folder, 'other');
    p.git('worktree', 'add', '--quiet', '--detach', other, squash);
    writeFiles(other, { 'src/tax.js': `new\n${readFileSync(join(other, 'src/tax.js'), 'utf8')}` });
    expect(await path('src/tax.js:1', other)).toBe('uncommitted');
    expect(await why('src/tax.js:9', other)).toMatchObject({ committed: { line: 8, text: RATE } });
  });

  test('shows on hover, follows unsaved edits, and is quiet elsewhere', async () => {
    const socket = createConnection(p.layout().socket);
    onTestFinished(() => void socket.destroy());
    const editor = lspEditor(socket, socket);
    expect((await editor.initialize()).capabilities.hoverProvider).toBe(true);
    const uri = fileUri(join(p.root, 'src/vat.js'));
    const at = (line: number, document = uri) => ({
      textDocument: { uri: document },
      position: { line: line - 1, character: 0 },
    });
    const hover = async (line: number, document = uri) => {
      const found = await editor.connection.sendRequest<Hover | null>(
        'textDocument/hover',
        at(line, document),
      );
      return found && (found.contents as MarkupContent).value;
    };
    const text = readFileSync(join(p.root, 'src/vat.js'), 'utf8');
    await editor.open(uri, text);

    const shown = await hover(9);
    expect(shown).toMatch(
      /^lazy task \[tax\]\(http:\/\/lazy\.localhost:\d+\/tasks\/tax\/summary\)/,
    );
    expect(shown).toContain('The rate is a fifth.');
    expect(shown).toContain('Charge \\[tax\\](command:evil) \\<b\\>now\\</b\\>, www\\.a.test.');
    expect([await hover(1), await hover(99)]).toEqual([null, null]);
    for (const other of [fileUri(join(p.root, 'none')), 'file:///elsewhere', 'untitled:1']) {
      expect(await hover(1, other)).toBeNull();
    }

    await editor.edit(uri, `one\ntwo\n${text}`);
    expect(await hover(11)).toBe(shown);
    await editor.edit(uri, text.replace('0.2', '0.3'));
    expect(await hover(9)).toBeNull();

    // Blame reads the mail map, so with a pipe for one it cannot end before it is cancelled.
    const pipe = join(p.box.folder, 'mailmap');
    execFileSync('mkfifo', [pipe]);
    p.git('config', 'mailmap.file', pipe);
    const source = new CancellationTokenSource();
    const cancelled = editor.connection.sendRequest('textDocument/hover', at(7), source.token);
    const writer = await open(pipe, 'w');
    onTestFinished(() => writer.close());
    p.git('config', '--unset', 'mailmap.file');
    source.cancel();
    await expect(cancelled).rejects.toMatchObject({ code: -32800 });
    expect(await hover(7)).toContain('Good base.');
  });

  test.each([
    [[], true],
    [['--no-hover'], false],
  ])('lazy lsp %j offers hovers: %s', async (flags, isOffered) => {
    const child = spawn(process.execPath, [CLI, 'lsp', ...flags], { cwd: p.root, env: p.env });
    onTestFinished(() => void child.kill());
    const { capabilities } = await lspEditor(child.stdout, child.stdin).initialize();
    expect(capabilities.hoverProvider).toBe(isOffered);
  });

  test('is told to an agent, by the lines of its own copy, and no file of the host is', async () => {
    const secret = join(p.box.folder, 'secret');
    writeFileSync(secret, 'made-up-secret\n');
    const ask = (file: string, line: number, name: string) =>
      `lazy-agent call lazy_why '${JSON.stringify({ file, line })}' > "$HOME/${name}" 2>&1 || true`;
    const task = await start(
      'asks',
      [
        `sed -i '1i mine' src/vat.js; ln -s ${secret} link`,
        ...[ask('src/vat.js', 10, 'found'), ask('src/vat.js', 1, 'edited')],
        ...[ask(secret, 1, 'absolute'), ask('src/../../secret', 1, 'up'), ask('link', 1, 'link')],
        `lazy-agent call lazy_commit '{"message": "Mine"}'`,
        ask('src/vat.js', 1, 'own'),
      ].join('\n'),
    );
    const got = (name: string) => readFileSync(p.homeFile(task, name), 'utf8');
    expect(JSON.parse(got('found'))).toMatchObject({ task: 'tax', commit: squash });
    expect(JSON.parse(got('edited')).origin).toBe('uncommitted');
    expect(JSON.parse(got('own'))).toMatchObject({ task: 'asks', turn: { number: 1 } });
    for (const name of ['absolute', 'up']) expect(got(name)).toContain('not a path in the repo');
    expect(JSON.parse(got('link'))).toMatchObject({ origin: 'untracked', committed: null });
  });

  test('is not believed on a trailer alone, but is found in a copy of its squash', async () => {
    const { id } = await p.lazy('show', 'tax');
    const text = readFileSync(join(p.root, 'src/vat.js'), 'utf8');
    p.commit({ 'src/vat.js': `${text}backdoor\n` }, `Forged\n\nLazy-Task: ${id}`);
    expect(await why('src/vat.js:11')).toMatchObject({
      ...{ origin: 'commit', task: null },
      summary: expect.stringContaining('no record that the task wrote'),
    });

    await start('copied', 'echo copy > copied');
    await accept('copied');
    p.git('commit', '--quiet', '--amend', '--no-edit', '--date', '2001-01-01T00:00:00Z');
    expect(await why('copied:1')).toMatchObject({
      ...{ task: 'copied', commit: p.git('rev-parse', 'HEAD') },
      turn: { number: 1 },
    });
  });
});

test("leads through nested tasks, syncs and a person's commits, before and after they land", async () => {
  const outer = await start('outer', 'echo outer > nest');
  await start('middle', 'echo middle >> nest', '--parent', 'outer');
  const inner = await start('inner', 'echo inner >> nest', '--parent', 'middle');
  expect(await path('nest:1', inner.worktree)).toBe('outer wrote, turn 1');
  expect(await path('a:1', inner.worktree)).toBe('commit');
  await accept('inner');
  await accept('middle');

  writeFiles(outer.worktree, { 'by-hand': 'mine\n' });
  await p.lazy('commit', 'outer', '-m', 'My own');
  p.commit({ upstream: 'theirs\n' });
  await p.lazy('sync', 'outer');
  expect(await path('upstream:1', outer.worktree)).toBe('commit');
  expect(await p.lazy('why', 'nest:3', '--task', 'outer')).toMatchObject({ task: 'inner' });

  const squash = await accept('outer');
  expect(await path('nest:3')).toBe('outer carried, middle carried, inner wrote, turn 1');
  expect(await why('nest:2')).toMatchObject({ task: 'middle', commit: squash });
  expect(await why('by-hand:1')).toMatchObject({
    task: 'outer',
    turn: { kind: 'manual', agent: null, actorName: 'Test User' },
  });
});

test("gives a model no value of a task's variables that a person typed", async () => {
  await start('keyed', 'echo keyed > keyed', '--prompt', 'Sign with made-up-secret.');
  await p.run(['env', 'set', 'keyed', 'KEY'], { input: 'made-up-secret' });
  const builder = await mcpClient(p);

  const answer = await builder.call('lazy_why', { file: 'keyed', line: 1, task_id: 'keyed' });

  expect(answer.prompt).toBe('Sign with [masked:KEY].');
  expect(JSON.stringify(answer)).not.toContain('made-up-secret');
});

test('follows a task that was moved, reopened and reverted', async () => {
  await start('host', 'echo host > host');
  await start('moved', "printf 'one\\ntwo\\n' > moved", '--parent', 'host');
  await unblock('moved', 'echo three >> moved');
  await p.lazy('reparent', 'moved', '--parent', 'main');
  await accept('moved');
  expect(await path('moved:3')).toBe('moved wrote, turn 2');

  await p.lazy('reopen', 'moved');
  await unblock('moved', 'sed -i 1d moved; echo four >> moved');
  await accept('moved');
  expect(await path('moved:1')).toBe('moved wrote, turn 1');
  expect(await path('moved:3')).toBe('moved wrote, turn 3');

  await p.lazy('revert', 'moved', '--yes');
  expect(await path('moved:1')).toMatch(/^\S+ restored, moved wrote, turn 1$/);
});

test('answers clearly where no task is behind a line, and runs nothing of the repository', async () => {
  const odd = '-odd "ü" *.txt:7';
  const commit = p.commit({ [odd]: 'x\n', binary: Buffer.from([0, 1]), 'dir/file': 'x\n' });
  const ran = join(p.box.folder, 'ran');
  p.commit({ '.gitattributes': '*odd* diff=spy\n' });
  p.git('config', 'diff.spy.textconv', `touch ${ran}; cat`);
  p.git('config', 'blame.ignoreRevsFile', 'missing');
  writeFiles(p.root, { untracked: 'x\n' });
  mkdirSync(join(p.box.folder, 'outside'));
  symlinkSync(join(p.box.folder, 'outside'), join(p.root, 'way-out'));

  expect(await why(`./${odd}:1`)).toMatchObject({
    ...{ origin: 'commit', task: null, goal: null, commit, author: 'Test User' },
  });
  expect(existsSync(ran)).toBe(false);
  const answers = {
    'untracked:1': 'untracked',
    'binary:1': 'not_text',
    'missing:1': 'file_not_found',
    'dir:1': 'file_not_found',
    'a:2': 'line_not_found',
    'way-out/x:1': 'outside_project',
  };
  for (const [place, answer] of Object.entries(answers)) expect(await path(place)).toBe(answer);
  expect((await p.run(['why', 'a'])).code).toBe(2);

  const shallow = join(p.root, '.git/shallow');
  writeFileSync(shallow, `${commit}\n`);
  onTestFinished(() => rmSync(shallow));
  expect(await path('a:1')).toBe('shallow');
});

test.each([
  ['a.ts:12', { file: 'a.ts', line: 12 }],
  ['a.ts:12:5', { file: 'a.ts', line: 12 }],
  ['a:b.ts:3', { file: 'a:b.ts', line: 3 }],
  ['a.ts:0', null],
  [':3', null],
])('%s is read as %j', (text, place) => {
  expect(parseFileLine(text)).toEqual(place);
});

test("tells the agent that directed a task from the task's own", () => {
  expect(speakerOf({ actor: 'agent', actorName: 'agent of shop' })).toBe('the agent of shop');
  expect(speakerOf({ actor: 'agent', actorName: 'codex' })).toBe('the agent');
});
