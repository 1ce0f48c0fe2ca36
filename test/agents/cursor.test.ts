import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { describeIf } from '../support/requirements';
import { type ScriptedStep, scriptedServer } from '../support/scripted-server';
import { terminal } from '../support/terminal';

const KEY = 'key_made-up-real-secret';
const TOKEN = 'eyJ.made-up-real-secret.token';
const CLI = readFileSync(join(import.meta.dirname, 'stand-ins/cursor-cli.cjs'));
const SEARCH =
  "grep -rIsl 'real-secre[t]' /workspace /home /tmp /lazy /proc/[0-9]*/environ; echo end";

interface Body {
  prompt: string;
  context?: string;
  chat: string;
  flags: Record<string, unknown>;
  servers: string[];
  result: unknown;
}

const json =
  (body: unknown, status = 200): ScriptedStep<Body> =>
  (response) =>
    void response.writeHead(status).end(JSON.stringify(body));
/** The stream stays open, as Cursor's does while it waits for a tool's result. */
const frame =
  (steps: object[]): ScriptedStep<Body> =>
  (response) => {
    const message = Buffer.from(JSON.stringify(steps));
    const header = Buffer.alloc(5);
    header.writeUInt32BE(message.length, 1);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(Buffer.concat([header, message]));
  };
const commit = { tool: 'lazy_commit', input: { message: 'Add c' } };
const replies = ({ turns }) =>
  turns.filter(({ role, kind }) => role === 'agent' && kind !== 'nudge');

async function cursorProject(runner: 'host' | 'docker') {
  const account = { isKeyGood: true };
  const server = await scriptedServer<Body>([], {
    onTheSide(route) {
      if (route.endsWith('/RunSSE')) return null;
      if (route !== '/auth/exchange_user_api_key') return json({});
      const good = json({ accessToken: TOKEN, refreshToken: TOKEN });
      return account.isKeyGood ? good : json({ message: `${KEY} is revoked` }, 401);
    },
    exhausted: frame([]),
  });
  const cursor = {
    ...{ command: ['node', 'cli.cjs'], endpoint: server.url, credential: 'cursor' },
    mcp_servers: { notes: { command: ['notes'] } },
  };
  const p = project({
    runner,
    config: {
      ...{ agent: { agent_id: 'cursor' }, agents: { cursor } },
      ...(runner === 'docker' && { runner: { network: 'none' } }),
    },
    repository: { files: { 'cli.cjs': CLI } },
    env: { CURSOR_API_KEY: KEY },
  });
  return {
    ...{ p, server, account },
    plan: (...steps: object[]) => server.push(frame(steps)),
    lastRun: () => server.requests.at(-1)!.body,
    results: () => server.sideRequests.flatMap(({ body }) => body.result ?? []),
    async unblock() {
      await p.lazy('unblock', 't', '-m', 'More, please.');
      return p.settled('t');
    },
  };
}

test('it works under the policy, asks in ask mode and resumes, on a token that it never sees', async () => {
  const { p, server, plan, lastRun, results, unblock } = await cursorProject('host');
  plan(
    ...[{ say: 'Let me look.' }, { shell: 'cat .env' }, { shell: 'echo one > c' }, commit],
    { call: '/aiserver.v1.DashboardService/GetMe' },
    { call: '/aiserver.v1.DashboardService/CreateUserApiKey' },
    { call: '/aiserver.v1.DashboardService/GetUserApiKeys' },
    { call: '/auth/exchange_user_api_key?again' },
    { say: 'Wrote c.' },
  );
  const task = await p.work('t', '--prompt', 'Write c.', '--model', 'big');
  expect(task).toMatchObject({ problem: null, commits: [{ subject: 'Add c' }] });
  expect(replies(task)).toMatchObject([{ content: 'Wrote c.', model: 'big', usage: null }]);
  expect(lastRun()).toMatchObject({
    prompt: expect.stringMatching(/^You are working on one task in lazy[^]*Write c\./),
    flags: { force: true, model: 'big' },
    servers: ['notes', 'lazy'],
  });
  expect(results()[0]).toMatch(/lazy's policy denied this call.*\.env/);
  expect(results().slice(-4)).toEqual([200, 404, 404, 404]);
  const watched = await p.text('watch', 't');
  expect(watched.replace(/^\[proxy\] .*\n/gm, '')).toContain('Let me look.\n> shell cat .env\n');

  // What the CLI sends includes its variables and the token that it was given.
  expect(JSON.stringify(lastRun())).not.toContain('real-secret');
  for (const { path, headers } of [...server.requests, ...server.sideRequests]) {
    expect(headers.authorization).toBe(`Bearer ${path.startsWith('/auth/') ? KEY : TOKEN}`);
  }
  const { chat } = lastRun();

  plan({ say: 'It says one.' });
  expect(await p.text('ask', 't', '-m', 'What is in c?')).toContain('It says one.');
  expect(lastRun()).toMatchObject({ chat, flags: { mode: 'ask' }, servers: ['lazy'] });
  expect(lastRun().flags).not.toHaveProperty('force');

  plan({ say: 'Nothing more.' });
  await unblock();
  expect(lastRun()).toMatchObject({ chat, prompt: expect.not.stringContaining('Wrote c.') });

  rmSync(p.homeFile(task, `.cursor/chat-${chat}`));
  plan({ say: 'Afresh.' });
  expect(replies(await unblock()).at(-1).content).toBe('Afresh.');
  expect(lastRun().prompt).toContain('Wrote c.');
});

test('each failure has its class', async () => {
  const { p, account, plan, unblock } = await cursorProject('host');
  account.isKeyGood = false;
  const { problem } = await p.work('t');
  expect(problem.message).toContain('401: [redacted] is revoked');
  expect(problem.remedy.command).toContain('lazy auth set cursor');

  account.isKeyGood = true;
  plan({ fail: 'Cannot use this model: big' });
  expect((await unblock()).problem.code).toBe('agent_misconfigured');
  plan({ say: 'Half way.' }, { fail: 'Something else' });
  const failed = await unblock();
  expect(failed.problem.code).toBe('agent_failed');
  expect(replies(failed).at(-1).content).toContain('Half way.');

  plan({ fail: "You've hit your usage limit" });
  await p.lazy('unblock', 't', '-m', 'More, please.');
  await expect
    .poll(async () => (await p.lazy('show', 't')).waiting?.reason, { interval: 300 })
    .toBe('usage_limit');
});

describeIf('engine', 'in a container with no network', () => {
  test('it holds neither the key nor the token, and a person can pair with it there alone', async () => {
    const { p, plan, lastRun, results } = await cursorProject('docker');
    plan({ shell: SEARCH }, { say: 'Searched.' });
    await p.work('t');
    expect(results()).toEqual(['end\n']);
    const { chat } = lastRun();

    plan({ shell: 'echo one > c' }, commit, { say: 'Here it is.' });
    const term = terminal(p);
    term.type('lazy pair t');
    await term.shows(/Cursor is ready/);
    term.type('Add c for me');
    await term.shows(/Here it is\./);
    term.type('/quit');
    await term.shows(/The pairing is turn \d+ of t\./);
    expect(lastRun()).toMatchObject({ chat, context: expect.stringContaining('Do t') });
    const task = await p.settled('t');
    expect(task.commits).toMatchObject([{ subject: 'Add c' }]);
    expect(JSON.stringify(task.turns.filter(({ kind }) => kind === 'pair'))).toMatch(
      /Add c for me.*Here it is\./,
    );

    term.type('lazy pair t --host --yes');
    await term.shows(/cannot pair on this machine/);
  });
});
