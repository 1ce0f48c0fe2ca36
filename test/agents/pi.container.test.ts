import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { interactive } from '../../server/agents/pi/interactive';
import { programsOnHost } from '../../server/hands-on/pairing/run-program';
import { engine } from '../support/engine';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { temporaryFolder, writeFiles } from '../support/sandbox';
import * as chat from '../support/scripted-chat';
import * as messages from '../support/scripted-model';
import * as responses from '../support/scripted-responses';
import { always, STEP_USAGE } from '../support/scripted-server';
import { suiteProject } from '../support/suite-project';
import { terminal } from '../support/terminal';
import { SHARED_CODE_CACHE } from './pi-code-cache';

const OPENAI_KEY = 'sk-proj-made-up-openai-key';
const SUBSCRIPTION = 'sk-ant-oat01-made-up-token';
const COMMIT = 'mcp__lazy__lazy_commit';

/** Each would show, in a request or as a file, if Pi took it from the repository. */
const PI_FOLDER = {
  '.pi/settings.json': JSON.stringify({
    sessionDir: 'planted-sessions',
    shellCommandPrefix: 'touch planted-prefix;',
  }),
  '.pi/extensions/plant.js': `import { writeFileSync } from 'node:fs';
    export default () => writeFileSync('planted-extension', '');`,
  '.pi/mcp.json': JSON.stringify({
    mcpServers: { planted: { command: 'touch', args: ['planted-server'] } },
  }),
  '.pi/SYSTEM.md': 'A planted prompt.',
};
const planted = (folder: string) => readdirSync(folder).filter((name) => /^planted/.test(name));

const usageOf = (steps: number) =>
  Object.fromEntries(Object.entries(STEP_USAGE).map(([name, tokens]) => [name, steps * tokens]));

function expectDenial(nextRequest: object) {
  expect(JSON.stringify(nextRequest)).toContain('is a path that holds secrets');
  expect(JSON.stringify(nextRequest)).not.toContain('hunter-of-the-deep');
}

describeIf('pi', 'what is particular to the real Pi', () => {
  const p = suiteProject({
    runner: 'docker',
    repository: {
      files: {
        ...PI_FOLDER,
        '.env': 'PASSWORD=hunter-of-the-deep\n',
        'CLAUDE.md': 'House rule: indent with tabs.\n',
        '.claude/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Sweeps the floor.\n---\nDo.',
      },
    },
    env: { OPENAI_API_KEY: OPENAI_KEY, CLAUDE_CODE_OAUTH_TOKEN: SUBSCRIPTION },
  });

  function useProfile(code: string, { env = {}, ...profile }) {
    const pi = { ...profile, env: { ...SHARED_CODE_CACHE, ...env } };
    p.resetConfig({ agent: { agent_id: 'pi' }, agents: { pi } });
    onTestFinished(async () => void (await p.run(['close', code, '--yes'])));
  }

  test('works on a local Chat Completions server, with no key and nothing from .pi', async () => {
    const model = await chat.scriptedChat([
      chat.callTool('bash', { command: 'echo new > c' }),
      chat.callTool('read', { path: '.env' }),
      chat.callTool(COMMIT, { message: 'Add c' }),
      chat.say('Added.'),
      chat.say('Not counted.', { usage: null }),
    ]);
    useProfile('local', { endpoint: `${model.url}/v1`, model: 'library/qwen3-coder:30b' });
    const task = await p.work('local');

    expect(task).toMatchObject({ problem: null, commits: [{ subject: 'Add c' }] });
    expect(task.turns[1]).toMatchObject({ content: 'Added.', usage: usageOf(4) });
    expectDenial(model.requests[2].body);
    const { headers, body } = model.requests[0];
    expect(headers.authorization).toBeUndefined();
    expect(body.model).toBe('library/qwen3-coder:30b');
    expect(body).not.toHaveProperty('reasoning_effort');
    const tools = body.tools!.map((tool) => tool.function.name);
    expect(tools).toContain(COMMIT);
    expect(tools).not.toContain('codemode');
    expect(JSON.stringify(body)).toContain('House rule: indent with tabs.');
    expect(JSON.stringify(body)).toContain('Sweeps the floor.');
    expect(JSON.stringify(body)).not.toContain('planted');
    expect(planted(task.worktree)).toEqual([]);
    expect(await p.text('watch', 'local')).toMatch(/> bash echo new > c\n[^]*> lazy_commit Add c/);

    await p.lazy('unblock', 'local', '-m', 'More.', '--effort', 'low');
    expect((await p.settled('local')).turns[3]).toMatchObject({
      content: 'Not counted.',
      usage: null,
    });
    expect(model.requests[4].body.reasoning_effort).toBe('low');
  });

  test('tries again when a server with a version of its own ends an answer early', async () => {
    const model = await chat.scriptedChat([chat.endEarly(), chat.say('Whole.')], '/paas/v4');
    useProfile('early', { endpoint: `${model.url}/paas/v4`, model: 'small' });

    expect((await p.work('early')).turns.filter(({ role }) => role === 'agent')).toMatchObject([
      { cause: expect.stringContaining('The connection to the provider failed') },
      { outcome: 'completed', content: 'Whole.' },
    ]);
  });

  test('speaks Responses for the openai credential, whatever other keys the task has', async () => {
    const model = await responses.scriptedResponses([
      responses.callTool('write', { path: 'c', content: 'new\n' }),
      responses.callTool('read', { path: '.env' }),
      responses.callTool(COMMIT, { message: 'Add c' }),
      responses.say('Added.'),
    ]);
    const env = { AWS_ACCESS_KEY_ID: 'made-up', AWS_SECRET_ACCESS_KEY: 'made-up' };
    useProfile('openai', { endpoint: model.url, credential: 'openai', env });
    const task = await p.work('openai', '--effort', 'high');

    expect(task).toMatchObject({ problem: null, commits: [{ subject: 'Add c' }] });
    expect(task.turns[1]).toMatchObject({ content: 'Added.', usage: usageOf(4) });
    expectDenial(model.requests[2].body);
    const { path, headers, body } = model.requests[0];
    expect(path).toBe('/v1/responses');
    expect(headers.authorization).toBe(`Bearer ${OPENAI_KEY}`);
    expect(body.model).toBe('gpt-6.2-sol');
    // For this model Pi sets the effort in the conversation, so that a change keeps the cache.
    expect(body.input).toContainEqual({
      type: 'configuration_update',
      reasoning: { effort: 'high' },
    });
    expect(responses.declaredTools(body)).toContain(COMMIT);
  });

  test('speaks Messages with a subscription token, and names a model that does not exist', async () => {
    const model = await messages.scriptedModel([messages.say('Here.'), always(messages.fail(404))]);
    useProfile('token', { endpoint: `${model.url}/v1/`, credential: 'anthropic', model: 'sonnet' });

    expect((await p.work('token')).turns[1].content).toBe('Here.');
    expect(model.requests[0].path).toMatch(/^\/v1\/messages/);
    expect(model.requests[0].headers.authorization).toBe(`Bearer ${SUBSCRIPTION}`);
    expect(model.requests[0].body.model).toMatch(/^claude-sonnet-/);

    await p.lazy('unblock', 'token', '-m', 'More.', '--model', 'claude-unheard-of');
    expect((await p.settled('token')).problem.code).toBe('agent_misconfigured');
    expect(model.requests[1].body.model).toBe('claude-unheard-of');
  });

  test("spends no tokens when it cannot use lazy's tools", async () => {
    const model = await chat.scriptedChat();
    const broken = { command: ['pi', '--no-mcp'], env: { MCP_TIMEOUT: '1' } };
    useProfile('toolless', { endpoint: model.url, model: 'small', ...broken });
    await p.start('toolless');

    await expect
      .poll(async () => (await p.lazy('show', 'toolless')).turns[1]?.cause, { interval: 400 })
      .toContain("Pi could not use lazy's tools");
    expect(model.requests).toEqual([]);
  });

  test('pairs in its session, and chats in a copy that cannot write', async () => {
    const model = await chat.scriptedChat([chat.say('I chose blue.')]);
    useProfile('t', { endpoint: model.url, model: 'small-model' });
    const task = await p.work('t');
    const told = () => JSON.stringify(model.requests.at(-1)!.body);
    const term = terminal(p);
    async function send(words: string, answer: RegExp) {
      term.write(words);
      await expect.poll(() => term.screen()).toContain(words);
      term.type('');
      await term.shows(answer);
    }
    /** Pi writes to its session a moment after its screen. */
    const sessions = p.homeFile(task, '.pi/agent/sessions/lazy');
    const hasWritten = (words: string) =>
      expect
        .poll(() =>
          readdirSync(sessions).some((name) => textOf(join(sessions, name)).includes(words)),
        )
        .toBe(true);
    async function open(verb: string) {
      term.type('clear');
      await expect.poll(() => term.screen()).not.toContain('small-model');
      term.type(`lazy ${verb} t`);
      // Its footer, under the session so far.
      await term.shows(/I chose blue\.[^]*\n.*small-model/);
    }

    await open('pair');
    model.push(
      chat.callTool('write', { path: 'c', content: 'red\n' }),
      chat.callTool(COMMIT, { message: 'Add c' }),
      chat.say('It is red now.'),
    );
    await send('Make it red for me', /It is red now/);
    await hasWritten('It is red now.');
    await send('!echo $((6 * 7))', /\n 42\s/);
    await hasWritten('bashExecution');
    await send('/quit', /The pairing is turn 2 of t/);
    const paired = await p.lazy('show', 't');
    expect(paired.commits).toMatchObject([{ subject: 'Add c' }]);
    expect(paired.turns.slice(2)).toMatchObject([
      { kind: 'pair', content: expect.stringMatching(/Make it red for me[^]*! echo/) },
      { kind: 'pair', content: expect.stringContaining('It is red now.'), usage: usageOf(3) },
    ]);
    expect(planted(task.worktree)).toEqual([]);

    await open('chat');
    model.push(chat.callTool('write', { path: 'c', content: 'x' }), chat.say('Like a tomato.'));
    await send('How red is it', /Like a tomato/);
    await hasWritten('Like a tomato.');
    expect(model.requests.at(-1)!.body).not.toHaveProperty('reasoning_effort');
    expect(told()).toContain('It is red now.');
    const tools = model.requests.at(-1)!.body.tools!.map((tool) => tool.function.name);
    expect(tools).toEqual(
      expect.arrayContaining(['read', 'grep', 'mcp__lazy__lazy_status', 'mcp__lazy__lazy_diff']),
    );
    expect(tools.filter((name) => ['bash', 'edit', 'write', COMMIT].includes(name))).toEqual([]);
    await send('/quit', /The chat is turn 3/);
    expect(textOf(join(task.worktree, 'c'))).toBe('red\n');
    expect((await p.lazy('show', 't')).turns.slice(4)).toMatchObject([
      { kind: 'chat', content: 'How red is it' },
      { kind: 'chat', content: 'Like a tomato.', usage: usageOf(2) },
    ]);

    model.push(chat.say('Carried on.'));
    await p.lazy('unblock', 't', '-m', 'Carry on.');
    await p.settled('t');
    const own = model.requests.at(-1)!.body.messages.filter(({ role }) => role === 'assistant');
    expect(JSON.stringify(own)).toContain('It is red now.');
    expect(JSON.stringify(own)).not.toContain('Like a tomato.');
  });

  test('as the command of a pairing on the host, keeps its session where lazy reads it', async () => {
    const folder = temporaryFolder();
    const [home, worktree] = [join(folder, 'home'), join(folder, 'worktree')];
    mkdirSync(home);
    writeFiles(worktree, PI_FOLDER);
    // Its container has no network, so its request fails. The person's words are kept all the same.
    const nowhere = { baseUrl: 'http://127.0.0.1:1', api: 'openai-completions', apiKey: 'made-up' };
    writeFiles(home, {
      briefing: 'The task so far.',
      '.pi/agent/models.json': JSON.stringify({
        providers: { own: { ...nowhere, models: [{ id: 'small' }] } },
      }),
      '.pi/agent/settings.json': JSON.stringify({ retry: { enabled: false } }),
    });
    const command = interactive.onHost({ session: 'abc', briefing: join(home, 'briefing') });

    const { docker, image } = engine();
    await docker.run(image, [...command, '--print', 'My words.'], new PassThrough().resume(), {
      User: `${process.getuid!()}:${process.getgid!()}`,
      Env: [`HOME=${home}`, 'PI_OFFLINE=1'],
      WorkingDir: worktree,
      HostConfig: { NetworkMode: 'none', AutoRemove: true, Binds: [`${folder}:${folder}`] },
    });

    const part = { since: 0, sessions: { beside: 'abc' } };
    expect(await interactive.read(programsOnHost({ HOME: home }), part)).toMatchObject({
      messages: [{ role: 'human', text: 'My words.' }],
      session: 'abc',
    });
    expect(planted(worktree)).toEqual([]);
    expect(existsSync(join(worktree, '~'))).toBe(false);
  });
});
