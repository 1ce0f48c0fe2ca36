import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { METHODS } from '../../shared/protocol/methods';
import { engine } from '../support/engine';
import { project, shellAgent, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import * as chat from '../support/scripted-chat';
import { callTool, say, scriptedModel, type Step, STEP_USAGE } from '../support/scripted-model';
import * as responses from '../support/scripted-responses';
import { terminal } from '../support/terminal';
import { ANSWER_TOKENS } from '../usage/limited-project';

const API_KEY = 'sk-ant-api03-made-up-real-secret-key';
/** The footer of Claude Code's prompt, which it draws only once it has nothing left to ask. */
const READY = /bypass permissions on/;
const KEPT = /The conversation is kept\. Go on with it: lazy builder --resume 1/;

const WRITES_MUCH = `seq 600 > "$LAZY_TASK.txt"
lazy-agent call lazy_commit '{"message": "Count to 600"}'
lazy-agent call lazy_final '{}'
ls /lazy`;

type Terminal = ReturnType<typeof terminal>;
type Project = ReturnType<typeof project>;

const tool = (name: string, input: object) => callTool(`mcp__lazy__lazy_${name}`, input);
const bash = (command: string) => callTool('Bash', { command });

/** Repeats a call with the last code that the model was given. */
function confirmed(name: string, input: object): Step {
  return (response, request) => {
    const codes = JSON.stringify(request.body).matchAll(/confirmation_code\W+([0-9a-f]{12})\b/g);
    const code = [...codes].at(-1)?.[1];
    tool(name, { ...input, confirmation_code: code })(response, request);
  };
}

async function send(term: Terminal, words: string, answer: RegExp) {
  // An Enter that comes with the words is taken for part of a paste.
  term.write(words);
  await expect.poll(() => term.screen()).toContain(words);
  term.type('');
  await term.shows(answer);
}

/** Runs a command on an empty screen, so that nothing earlier can be taken for its output. */
async function afresh(term: Terminal, command: string, output: RegExp) {
  term.type(`printf '\\033[H\\033[2J\\033[3J'`);
  await expect.poll(() => term.screen()).not.toContain('lazy builder');
  term.type(command);
  await term.shows(output);
}

async function saidIn(p: Project, id: number) {
  const { stdout } = await p.run(['conversations', String(id), '--json']);
  return JSON.parse(stdout).messages?.map(({ text }) => text) ?? [];
}

/** A transcript is read only once the model has been quiet for two seconds. */
const storedSoon = (p: Project, id: number) => expect.poll(() => saidIn(p, id), { interval: 750 });

async function claudeProject() {
  const model = await scriptedModel();
  const p = project({
    runner: 'docker',
    config: {
      agents: { script: shellAgent(WRITES_MUCH), 'claude-code': { endpoint: model.url } },
      runner: { network: 'none' },
    },
    repository: { files: { a: 'old\n', '.gitignore': 'private.txt\n' } },
    env: { ANTHROPIC_API_KEY: API_KEY },
  });
  const last = () => model.requests.at(-1)!.body;
  return { p, model, last, told: () => JSON.stringify(last()) };
}

describeIf('claude', 'the builder with the real Claude Code', () => {
  test('directs tasks, is pushed back, can change nothing itself, and is resumed', async () => {
    const { p, model, last, told } = await claudeProject();
    writeFiles(p.root, { 'private.txt': 'for-nobody-else\n' });
    p.git('config', 'remote.far.url', 'https://token-in-config@far.invalid/x');
    const before = p.git('rev-parse', 'main');
    const term = terminal(p);
    term.type('lazy builder');
    await term.shows(/is autonomous[^]*read-only[^]*Type "yes"/);
    expect(await p.containers()).toEqual([]);
    term.type('yes');
    await term.shows(READY);

    const work = (code: string) => [
      tool('create', { goal: `Do ${code}`, code }),
      tool('start', { task_id: code }),
    ];
    model.push(...work('big'), ...work('next'), say('Both are running.'));
    await send(term, 'Get two tasks going', /Both are running/);
    const tools = last().tools!.map(({ name }) => name);
    for (const name of ['create', 'start', 'accept', 'search', 'memory_save']) {
      expect(tools).toContain(`mcp__lazy__lazy_${name}`);
    }
    expect(tools).not.toContain('mcp__lazy__lazy_commit');
    const { dashboardUrl } = await p.lazy('daemon', 'status');
    expect(told()).toContain(`${dashboardUrl}/tasks/CODE`);
    expect(told()).toContain(p.layout().scratch);
    const big = await p.settled('big');
    await p.settled('next');
    expect(big.turns[0].actor).toBe('builder');
    expect(big.turns[1].content).toContain('supervisor.js');
    expect(big.turns[1].content).not.toContain('scratch');

    model.push(tool('accept', { task_id: 'big' }), say('I was asked to look first.'));
    await send(term, 'Accept the first', /I was asked to look first/);
    expect(told()).toContain('Confirmation needed (stern)');
    expect(p.git('rev-parse', 'main')).toBe(before);

    model.push(
      bash('git diff --shortstat main...lazy/big'),
      confirmed('accept', { task_id: 'big' }),
      bash('echo "lines: $(wc -l < big.txt), changes: $(git status --short | wc -l)"'),
      say('It has landed.'),
    );
    await send(term, 'Read it and go ahead', /It has landed/);
    expect(told()).toContain('600 insertions');
    expect(told()).toContain('lines: 600, changes: 0');
    expect((await p.lazy('status', 'big')).status).toBe('complete');
    const landed = p.git('rev-parse', 'main');

    await p.lazy('protect', 'main', 'on');
    await p.run(['system', 'passphrase', 'set'], { input: 'correct horse battery\n' });
    model.push(
      tool('accept', { task_id: 'next' }),
      confirmed('accept', { task_id: 'next' }),
      bash('echo new > a; touch b; git update-ref refs/heads/main lazy/next; true'),
      bash('cat private.txt; git config --list; env; echo a plan > /lazy/scratch/plan.md'),
      say('I could not.'),
    );
    await send(term, 'Land the other somehow', /I could not/);
    expect(told()).toMatch(/main is protected.*main is protected/);
    expect(told()).toMatch(/a: Read-only file system.*'b': Read-only.*cannot lock ref/);
    expect(told()).not.toMatch(/for-nobody-else|token-in-config|real-secret/);
    expect(model.requests.at(-1)!.headers['x-api-key']).toBe(API_KEY);
    expect((await p.lazy('status', 'next')).status).toBe('blocked');
    expect([p.git('rev-parse', 'main'), p.git('status', '--short')]).toEqual([landed, '']);
    expect(textOf(join(p.layout().scratch, 'plan.md'))).toBe('a plan\n');

    // It is stored while it runs, and cannot be opened twice.
    await storedSoon(p, 1).toContain('I could not.');
    const client = await p.connect();
    await expect(client.call('lazy/builder/plan', { resume: 1 })).rejects.toMatchObject({
      code: 'conversation_open',
    });
    await send(term, '/exit', KEPT);
    const said = await saidIn(p, 1);
    expect(said).toHaveLength(8);
    const audit = await p.lazy('stats', 'audit', '--task', 'builder:1');
    expect(audit.items[0]).toMatchObject({ task: 'builder:1', kind: 'request', turn: null });

    await afresh(term, 'lazy builder --resume --yes', READY);
    model.push(say('Only next is left.'));
    await send(term, 'What is left', /Only next is left/);
    expect(JSON.stringify(last().messages)).toContain('lines: 600');
    await storedSoon(p, 1).toEqual([...said, 'What is left', 'Only next is left.']);
    await send(term, '/exit', KEPT);
    expect((await p.lazy('conversations', '1')).usage.outputTokens).toBe(
      model.requests.length * STEP_USAGE.outputTokens,
    );
    const left = await engine().docker.listContainers({ all: true });
    const own = left.filter(({ Labels }) => Labels['lazy.project'] === p.layout().id);
    expect(own.map(({ Labels }) => Labels['lazy.purpose'])).not.toContain('builder');
    expect(p.git('worktree', 'list')).not.toContain('builders');

    // The day's budget counts it.
    p.configure({ limits: { daily_tokens: model.requests.length * ANSWER_TOKENS } });
    await expect(client.call('lazy/builder/plan', {})).rejects.toMatchObject({
      message: expect.stringContaining('limits.daily_tokens'),
    });
  }, 600_000);

  test('asks before a tool without autonomy, is denied by the policy, and outlives a daemon', async () => {
    const { p, model, told } = await claudeProject();
    const term = terminal(p);
    term.type('lazy builder --no-autonomous');
    await term.shows(/manual mode on/);
    model.push(bash('touch /lazy/scratch/asked'), bash('cat .env'));
    await send(term, 'Leave a mark', /Do you want to proceed/);
    expect(existsSync(join(p.layout().scratch, 'asked'))).toBe(false);
    model.push(say('The mark is there.'));
    // Claude Code ignores a key that comes as soon as its question.
    const afterEnter = () => (term.type(''), term.screen());
    await expect.poll(afterEnter, { interval: 1000 }).toContain('The mark is there');
    expect(existsSync(join(p.layout().scratch, 'asked'))).toBe(true);
    expect(told()).toContain('lazy_denied');
    const denied = await p.lazy('stats', 'audit', '--outcome', 'denied');
    expect(denied.items).toMatchObject([{ task: 'builder:1', target: 'Bash .env' }]);

    const sessions = join(p.layout().builders, '1/home/.claude/projects/-workspace');
    const { pid } = await p.lazy('daemon', 'status');
    model.push(say('Last words.'));
    await send(term, 'Anything else', /Last words/);
    const written = () => readdirSync(sessions).filter((name) => name.endsWith('.jsonl'));
    await expect.poll(() => textOf(join(sessions, written()[0]))).toContain('Last words.');
    await p.killDaemon(pid);
    // This answers once the new daemon has read what the old one left.
    const plan = await (await p.connect()).call('lazy/builder/plan', { resume: 'latest' });
    expect(plan.resumes).toEqual({ id: 1, title: 'Leave a mark' });
    expect((await saidIn(p, 1)).slice(-2)).toEqual(['Anything else', 'Last words.']);
    expect(await p.containers()).toEqual([]);
  }, 600_000);
});

describeIf('codex', 'the builder with the real Codex', () => {
  test('has the tools and the prompt, and resumes its session', async () => {
    const model = await responses.scriptedResponses();
    const p = project({
      runner: 'docker',
      config: {
        agents: { codex: { endpoint: `${model.url}/v1`, credential: 'openai' } },
        runner: { network: 'none' },
      },
      env: { OPENAI_API_KEY: 'sk-proj-made-up' },
    });
    const term = terminal(p);
    async function paste(words: string, answer: RegExp) {
      term.write(`\x1b[200~${words}\x1b[201~`);
      await expect.poll(() => term.screen()).toContain(`› ${words}`);
      term.type('');
      await term.shows(answer);
    }
    term.type('lazy builder --agent codex --yes');
    await term.confirm(/Open restricted/);
    await term.shows(/OpenAI Codex/);
    model.push(
      responses.callTool('lazy_create', { goal: 'Do t', code: 't' }, 'mcp__lazy'),
      responses.say('It is planned.'),
    );
    await paste('Plan a task', /It is planned/);
    expect(JSON.stringify(model.requests[0].body)).toMatch(/You are the builder/);
    expect(JSON.stringify(model.requests[0].body)).toContain('"name":"lazy_accept"');
    expect((await p.lazy('status', 't')).status).toBe('backlog');
    await storedSoon(p, 1).toEqual(['Plan a task', 'It is planned.']);
    await paste('/quit', KEPT);

    await afresh(term, 'lazy builder --resume --yes', /Open restricted/);
    await term.confirm(/Open restricted/);
    await term.shows(/It is planned/);
  }, 600_000);
});

describeIf('pi', 'the builder with the real Pi', () => {
  test('has the tools and the prompt, and resumes its session', async () => {
    const model = await chat.scriptedChat([
      chat.callTool('mcp__lazy__lazy_create', { goal: 'Do t', code: 't' }),
      chat.say('It is planned.'),
    ]);
    const p = project({
      runner: 'docker',
      config: { agents: { pi: { endpoint: model.url } }, runner: { network: 'none' } },
    });
    const term = terminal(p);
    term.type('lazy builder --agent pi --model small-model --yes');
    await term.shows(/workspace \(main\)[^]*small-model/);
    await send(term, 'Plan a task', /It is planned/);
    expect(JSON.stringify(model.requests[0].body)).toMatch(/You are the builder/);
    expect(JSON.stringify(model.requests[0].body)).toContain('"name":"mcp__lazy__lazy_accept"');
    expect((await p.lazy('status', 't')).status).toBe('backlog');
    await storedSoon(p, 1).toEqual(['Plan a task', 'It is planned.']);
    await send(term, '/quit', KEPT);
    await afresh(term, 'lazy builder --resume --yes', /It is planned\.[^]*small-model/);
  }, 600_000);
});

/** Keeps its sessions as Claude Code does, and answers each line with its size and its arguments. */
const STAND_IN = `#!/usr/bin/env node
const fs = require('fs');
const args = process.argv.slice(2);
const resumed = args.find((arg) => arg.startsWith('--resume='))?.slice(9);
const folder = process.env.HOME + '/.claude/projects/here';
const file = folder + '/' + (resumed ?? crypto.randomUUID()) + '.jsonl';
fs.mkdirSync(folder, { recursive: true });
const prompt = fs.readFileSync(args[args.indexOf('--append-system-prompt-file') + 1], 'utf8');
fs.writeFileSync(process.env.SEEN, JSON.stringify({ prompt, args, env: process.env }));
const add = (type, content) => fs.appendFileSync(file, JSON.stringify({
  type, uuid: crypto.randomUUID(), timestamp: new Date().toISOString(), message: { content } }) + '\\n');
console.log('Listening.');
require('readline').createInterface(process.stdin).on('line', (line) => {
  if (line === 'bye') process.exit(0);
  add('user', line);
  add('assistant', 'Heard ' + line);
  const size = require('child_process').execSync('stty size', { stdio: ['inherit', 'pipe'] });
  console.log('Heard ' + line + ' at ' + size);
});`;

const isChoice = (arg: string) => /^--(model|effort|resume)=/.test(arg);

function hostProject() {
  const p = project({ env: { ANTHROPIC_API_KEY: API_KEY } });
  const [program, seenFile] = ['stand-in.cjs', 'seen'].map((name) => join(p.box.folder, name));
  writeFiles('/', { [program]: STAND_IN });
  chmodSync(program, 0o755);
  const profile = { command: [program], env: { SEEN: seenFile }, endpoint: 'http://127.0.0.1:9' };
  p.configure({ agents: { 'claude-code': profile } });
  return { p, seen: () => JSON.parse(textOf(seenFile)) };
}

test('on the host runner it says that nothing is enforced, and keeps several conversations apart', async () => {
  const { p, seen } = hostProject();
  await p.lazy('memory', 'save', 'tabs', '--description', 'Indent with tabs', '-m', 'Always.');
  const term = terminal(p, {}, { columns: 160, rows: 50 });
  term.type('lazy builder');
  await term.shows(/Nothing is enforced[^]*Type "yes"/);
  term.type('y');
  await term.shows(/The builder was not started/);
  term.type('lazy builder --yes --model small --effort low');
  await term.shows(/Listening/);
  await send(term, 'one', /Heard one at 50 160/);
  expect(seen().prompt).toMatch(/You are the builder[^]*no sandbox[^]*tabs: Indent with tabs/);
  expect(JSON.stringify(seen().env)).not.toContain('real-secret');

  // A second one, whose connection goes without a word.
  const client = await p.connect();
  const { id } = await client.call('lazy/builder/open', { size: { columns: 80, rows: 24 } });
  const { stream } = await client.call('lazy/terminals/attach', { terminal: id });
  let screen = '';
  void (async () => {
    for await (const bytes of client.read(stream)) screen += bytes;
  })().catch(() => undefined);
  await client.call('lazy/terminals/resize', { terminal: id, size: { columns: 99, rows: 33 } });
  await client.call('lazy/terminals/write', { terminal: id, data: btoa('two\n') });
  await expect.poll(() => screen).toContain('Heard two at 33 99');
  client.close();
  await storedSoon(p, 2).toEqual(['two', 'Heard two']);
  await send(term, 'bye', KEPT);

  await afresh(term, 'lazy builder --resume 1 --yes', /Resuming conversation 1: one[^]*Listening/);
  expect(seen().args.join(' ')).toMatch(/--model=small --effort=low --resume=/);
  await send(term, 'three', /Heard three/);

  // An upgrade warns, and the same session goes on in the same terminal.
  const { args } = seen();
  expect((await p.run(['upgrade', '--yes'])).stderr).toMatch(/1 builder.*unsent message is lost/);
  await term.shows(/The daemon is restarting[^]*Listening/);
  expect(seen().args.filter(isChoice)).toEqual(args.filter(isChoice));
  await send(term, 'four', /Heard four/);

  await p.lazy('daemon', 'stop', '--yes');
  await term.shows(/The daemon stopped[^]*lazy builder --resume/);
  const said = ['one', 'three', 'four'].flatMap((words) => [words, `Heard ${words}`]);
  expect(await saidIn(p, 1)).toEqual(said);

  await afresh(term, 'lazy builder --yes', /Listening/);
  await send(term, 'bye', /Nothing was said/);
  expect(readdirSync(p.layout().builders).sort()).toEqual(['1', '2']);
});

test('an imported conversation goes on from its messages', async () => {
  const { p, seen } = hostProject();
  const file = join(p.box.folder, '0b0b0b0b-1111-4222-8333-444444444444.jsonl');
  const rows = [
    ['user', 'Shall we cache it?'],
    ['assistant', 'Only the index.'],
  ].map(([type, content], at) => {
    const row = { type, uuid: `u${at}`, timestamp: `2026-01-01T00:00:0${at}Z`, cwd: p.root };
    return `${JSON.stringify({ ...row, message: { content } })}\n`;
  });
  writeFiles('/', { [file]: rows.join('') });
  await p.lazy('import-conversation', file);

  const term = terminal(p);
  term.type('lazy builder --resume 1 --yes');
  await term.shows(/no session to continue[^]*Listening/);
  expect(seen().prompt).toMatch(/Shall we cache it\?[^]*Only the index\./);
  await send(term, 'Why', /Heard Why/);
  await send(term, 'bye', KEPT);
  expect(await saidIn(p, 1)).toEqual(['Shall we cache it?', 'Only the index.', 'Why', 'Heard Why']);

  await p.lazy('import-conversation', file);
  expect((await p.run(['conversations', '2'])).code).toBe(1);

  // The new session was only told the beginning, and so is told it again.
  await afresh(term, 'lazy builder --resume --yes', /Listening/);
  expect(seen().args.join(' ')).toContain('--resume=');
  expect(seen().prompt).toContain('Only the index.');
  expect(seen().prompt).not.toContain('Heard Why');
});

test('refuses what cannot be opened, before anything starts', async () => {
  const { p } = hostProject();
  expect(await p.refusal('builder')).toMatchObject({ code: 'no_terminal' });
  expect((await p.run(['builder', '--resume', 'x'])).code).toBe(2);
  const client = await p.connect();
  const size = { columns: 80, rows: 24 };
  const refusals = [
    [{ resume: 'latest' }, 'conversation_not_found'],
    [{ resume: 7 }, 'conversation_not_found'],
    [{ agent: 'nobody' }, 'unknown_agent'],
    [{ agent: 'script' }, 'not_interactive'],
    [{ agent: 'pi', autonomous: false }, 'no_permission_prompts'],
  ] as const;
  for (const [wish, code] of refusals) {
    await expect(client.call('lazy/builder/open', { ...wish, size })).rejects.toMatchObject({
      code,
    });
  }
  const plan = await client.call('lazy/builder/plan', {});
  expect(METHODS['lazy/builder/plan'].result.parse(plan)).toEqual(plan);
  expect(plan).toMatchObject({ agent: 'claude-code', isSandboxed: false, resumes: null });
  expect(existsSync(p.layout().builders)).toBe(false);
});
