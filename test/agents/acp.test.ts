import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { reusedProject } from '../support/reused-project';
import { shellAgent, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { always, scriptedServer } from '../support/scripted-server';
import type { AcpStep } from './stand-ins/acp-agent';

const [{ text: AGENT }] = buildSync({
  entryPoints: [join(import.meta.dirname, 'stand-ins/acp-agent.ts')],
  ...{ bundle: true, platform: 'node', format: 'cjs', write: false },
}).outputFiles;

const SERVERS = {
  notes: { command: ['notes', '--stdio'], env: { A: 'b' } },
  docs: { url: 'http://127.0.0.1:1/mcp', headers: { 'X-Team': 'web' } },
};

const shell = (command: string): AcpStep => ({
  ask: { kind: 'execute', title: command, rawInput: { command } },
  run: command,
});
const commit: AcpStep = { tool: 'lazy_commit', input: { message: 'Add c' } };

const reuse = reusedProject({ env: { OPENAI_API_KEY: 'sk-made-up-real-secret-key' } });

async function acpProject(can: string, { env = {}, ...profile }: Record<string, unknown> = {}) {
  const { p, t } = await reuse();
  const { folder } = p.box;
  writeFiles(folder, { 'agent.cjs': AGENT });
  const acp = {
    ...{ harness: 'acp', command: [process.execPath, join(folder, 'agent.cjs')], ...profile },
    env: { STAND_IN: folder, CAN: can, ...(env as object) },
  };
  p.configure({ agent: { agent_id: 'acp' }, agents: { acp } });
  const record = () =>
    textOf(join(folder, 'record'))
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    ...p,
    t,
    /** For the next run, with an empty record. */
    plan: (...steps: AcpStep[]) => writeFiles(folder, { plan: JSON.stringify(steps), record: '' }),
    seen: (key: string) => record().flatMap((entry) => (key in entry ? [entry[key]] : [])),
    async unblock(...more: string[]) {
      await p.lazy('unblock', t, '--message', 'More, please.', ...more);
      return p.settled(t);
    },
  };
}

const replies = ({ turns }) =>
  turns.filter(({ role, kind }) => role === 'agent' && kind !== 'nudge');

test('an agent works, is judged, answers without writing and continues its session', async () => {
  const { t, ...p } = await acpProject('load http', { mcp_servers: SERVERS });
  const usage = { totalTokens: 16, inputTokens: 10, outputTokens: 4, cachedReadTokens: 2 };
  p.plan(
    ...[{ say: 'Let me look.' }, shell('cat .env'), shell('echo one > c'), commit],
    { ask: { kind: 'read', title: 'Read a key', locations: [{ path: '/home/me/.ssh/id_rsa' }] } },
    ...[{ say: 'Wrote ' }, { say: 'c.' }, { end: { stopReason: 'end_turn', usage } } as const],
  );
  const task = await p.work(t, '--prompt', 'Write c.', '--model', 'big', '--effort', 'high');
  expect(task).toMatchObject({ problem: null, commits: [{ subject: 'Add c' }] });
  expect(replies(task)).toMatchObject([
    {
      ...{ content: 'Wrote c.', model: 'big', outcome: 'completed' },
      usage: { inputTokens: 10, outputTokens: 4, cacheReadTokens: 2, cacheWriteTokens: null },
    },
  ]);
  expect(p.seen('prompt')[0]).toMatch(/^You are working on one task in lazy[^]*Write c\./);
  expect(p.seen('permission')).toEqual(['reject_once', 'allow_once', 'reject_once']);
  expect(p.seen('set')).toEqual(['engine=big', 'depth=high']);
  expect(p.seen('servers')[0]).toMatchObject([
    { name: 'lazy', type: 'http' },
    { command: '/usr/bin/env', args: ['notes', '--stdio'], env: [{ name: 'A', value: 'b' }] },
    { name: 'docs', url: SERVERS.docs.url, headers: [{ name: 'X-Team', value: 'web' }] },
  ]);
  const watched = await p.text('watch', t);
  expect(watched).toMatch(/^\[proxy\] .* denied: /m);
  expect(watched.replace(/^\[proxy\] .*\n/gm, '')).toMatch(
    /Let me look\.\n> cat \.env\n! Refused: lazy's policy/,
  );
  const [session] = p.seen('sessionId');

  p.plan(
    ...[{ say: 'Looking.' }, shell('echo two > c'), { ask: { kind: 'read', title: 'c' } } as const],
    ...[{ ask: { title: 'lazy_status (lazy MCP Server)' } }, { ask: { title: 'notes_delete' } }],
    { say: 'It says one.' },
  );
  expect(await p.lazy('ask', t, '-m', 'What is in c?')).toMatchObject({
    answer: expect.stringContaining('It says one.'),
    sessionId: session,
  });
  expect(p.seen('permission')).toEqual(['reject_once', 'allow_once', 'allow_once', 'reject_once']);
  expect(p.seen('servers')[0]).toHaveLength(1);

  p.plan({ say: 'Nothing more.' }, 'stay');
  const resumed = await p.unblock();
  expect(replies(resumed).at(-1)).toMatchObject({
    ...{ content: 'Nothing more.', outcome: 'completed', usage: null },
  });
  expect([p.seen('opened'), p.seen('sessionId')]).toEqual([['loaded'], [session]]);
  expect(p.seen('prompt')[0]).not.toContain('Wrote c.');

  rmSync(p.homeFile(task, `session-${session}`));
  p.plan({ say: 'Afresh.' });
  expect(replies(await p.unblock()).at(-1).content).toBe('Afresh.');
  expect(p.seen('opened')).toEqual(['new']);
  expect(p.seen('prompt')[0]).toContain('Wrote c.');
});

test('an agent that a task comes back to is told what another did meanwhile', async () => {
  const { t, ...p } = await acpProject('load');
  p.configure({ agents: { script: shellAgent('echo "The script was here."') } });
  p.plan({ say: 'The first agent was here.' });
  const task = await p.work(t);
  await p.unblock('--agent', 'script');
  expect(p.prompt(task, 1)).toContain('The first agent was here.');

  p.plan({ say: 'Back.' });
  await p.unblock('--agent', 'acp');
  expect(p.seen('opened')).toEqual(['new']);
  expect(p.seen('prompt')[0]).toMatch(/The first agent was here\.[^]*The script was here\./);
});

test('an agent with no sessions and no HTTP gets the history, and the tools over stdio', async () => {
  const { t, ...p } = await acpProject('', { mcp_servers: SERVERS });
  p.plan(shell('echo one > c'), commit, { say: 'Wrote c.' });
  expect(await p.work(t)).toMatchObject({ problem: null, commits: [{ subject: 'Add c' }] });
  expect(p.seen('tools')[0]).toContain('lazy_final');
  expect(p.seen('servers')[0].map(({ name }) => name)).toEqual(['lazy', 'notes']);
  expect(await p.text('watch', t)).toContain('the server "docs" is left out');

  p.plan({ say: 'Working.' }, 'await cancel');
  await p.lazy('unblock', t, '-m', 'More, please.');
  await expect.poll(() => p.seen('waiting')).toEqual([true]);
  expect(p.seen('prompt')[0]).toMatch(/Wrote c\.[^]*More, please\./);
  await p.lazy('stop', t, '--reason', 'Enough');
  await expect.poll(() => p.seen('cancelled')).toEqual([true]);
});

test('its variables lead it to the proxy, and each failure has its class', async () => {
  const answer = (status: number) => (response) => void response.writeHead(status).end('{}');
  const model = await scriptedServer([answer(200), always(answer(401))], {
    ...{ onTheSide: () => null, exhausted: answer(500) },
  });
  const env = { MODEL_BASE: '${LAZY_MODEL_URL}/v1', MODEL_KEY: '${LAZY_MODEL_KEY}' };
  const { t, ...p } = await acpProject('load', { endpoint: model.url, credential: 'openai', env });
  p.configure({ daemon: { auto_resume: false } });
  p.plan({ fetch: '/things' }, { say: 'Asked.' });
  await p.work(t);
  expect(model.requests).toMatchObject([
    { path: '/v1/things', headers: { authorization: 'Bearer sk-made-up-real-secret-key' } },
  ]);
  expect(p.seen('key')[0]).not.toContain('real-secret');

  const problemAfter = async (step: AcpStep, ...more: string[]) => {
    p.plan(step);
    const { code, message } = (await p.unblock(...more)).problem;
    return `${code}: ${message}`;
  };
  expect(await problemAfter({ end: { stopReason: 'refusal' } })).toMatch(
    /failed.*refused to go on/,
  );
  expect(await problemAfter({ fetch: '/things' })).toMatch(/auth.*answered 401/);
  expect(await problemAfter({ error: [-32000, 'Log in first'] })).toMatch(/auth.*Log in first/);
  expect(await problemAfter({ exit: 3 })).toMatch(/agent_crashed.*code 3/);
  expect(await problemAfter({ say: 'No.' }, '--model', 'missing')).toContain('the model missing');

  const profile = { harness: 'acp', command: ['echo', 'Hello'] };
  p.configure({ agents: { plain: profile, direct: { ...profile, env } } });
  expect(await problemAfter('stay', '--agent', 'plain')).toContain("Check the profile's command");
  expect((await p.refusal('resume', t, '--agent', 'direct')).message).toContain('with an endpoint');
});

test('tokens that an agent gives as all zero are unknown', async () => {
  const { t, ...p } = await acpProject('');
  const usage = { totalTokens: 0, inputTokens: 0, outputTokens: 0 };
  p.plan({ say: 'Done.' }, { end: { stopReason: 'end_turn', usage } });
  expect(replies(await p.work(t))).toMatchObject([{ content: 'Done.', usage: null }]);
});
