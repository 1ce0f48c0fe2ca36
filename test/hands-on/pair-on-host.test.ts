import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { METHODS } from '../../shared/protocol/methods';
import { ASKS_ONCE } from '../support/asks-the-model';
import { isRunning, project, shellAgent, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { always, say, scriptedModel } from '../support/scripted-model';
import { terminal } from '../support/terminal';

/**
 * A stand-in for Claude Code, which is not run outside a container. With --print it is the task's
 * agent. Otherwise it runs each line typed as a command, and writes a transcript as the real one does.
 */
const STAND_IN = `#!${process.execPath}
const fs = require('fs');
const { HOME } = process.env;
const args = process.argv.slice(2);
if (args.includes('--print')) {
  fs.writeFileSync(HOME + '/prompt', args.join(' ') + fs.readFileSync(0));
  console.log(JSON.stringify({ type: 'system', subtype: 'init', session_id: 'own', mcp_servers: [{ name: 'lazy', status: 'connected' }] }));
  console.log(JSON.stringify({ type: 'result', is_error: false, result: 'A first draft.' }));
} else {
  const folder = HOME + '/.claude/projects/' + process.cwd().replace(/\\W/g, '-');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(HOME + '/run', JSON.stringify({ args, pid: process.pid, parent: process.ppid }));
  const add = (type, content) => fs.appendFileSync(
    folder + '/' + args[args.indexOf('--session-id') + 1] + '.jsonl',
    JSON.stringify({ type, uuid: String(Math.random()), timestamp: new Date(), message: { content } }) + '\\n');
  console.log('ready');
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    if (line === '/exit') process.exit(0);
    add('user', line);
    const answer = 'Ran: ' + require('child_process').execSync(line);
    add('assistant', answer);
    console.log(answer);
  });
}
`;

function withStandIn() {
  const p = project({ env: { ANTHROPIC_API_KEY: 'made-up' } });
  const claude = join(p.box.folder, 'bin/claude');
  writeFiles('/', { [claude]: STAND_IN });
  chmodSync(claude, 0o755);
  // No request is made, and none could leave this machine.
  p.configure({ agents: { 'claude-code': { command: [claude], endpoint: 'http://127.0.0.1:1' } } });
  const term = terminal(p);
  const lastRun = () => JSON.parse(textOf(join(p.env.HOME, 'run')));
  async function begin(command: string) {
    term.type(`clear; ${command}`);
    const before = textOf(join(p.env.HOME, 'run'));
    await expect.poll(() => textOf(join(p.env.HOME, 'run'))).not.toBe(before);
    await expect.poll(() => textOf(join(p.env.HOME, 'run'))).toContain('parent');
  }
  return { p, term, begin, lastRun };
}

test('a pairing on the host holds the task, and its commit and words reach the next turn once', async () => {
  const { p, term, begin, lastRun } = withStandIn();
  const task = await p.work('t', '--agent', 'claude-code');
  expect(await p.text('show', 't')).toContain('A first draft.');
  const { refusals } = await (await p.connect()).call('lazy/terminals/list', { task: 't' });
  expect(refusals.pair?.remedy.command).toBe('lazy pair t --host');

  const planted = join(task.worktree, 'tools/claude');
  writeFiles('/', { [planted]: '#!/bin/sh\necho planted\n' });
  chmodSync(planted, 0o755);
  await begin('PATH=tools:$PATH lazy pair t --host');
  rmSync(planted);
  const route = async () => (await p.connect()).call('lazy/threads/route', { task: 't' });
  expect(await route()).toMatchObject({ route: 'session', waitsFor: 'conversation' });
  const { args } = lastRun();
  expect(args.join(' ')).toContain('--setting-sources user --strict-mcp-config');
  expect(textOf(args.at(-1))).toMatch(/Goal: Do t[^]*> A first draft\./);
  expect(await p.refusal('resume', 't')).toMatchObject({ remedy: { command: 'lazy stop t' } });
  term.type('echo m >mine && git add mine && git commit -qm Mine && echo committed');
  await term.shows(/Ran: committed/);
  term.type('/exit');
  await term.shows(/The pairing is turn 2 of t/);
  expect(await route()).toMatchObject({ route: 'session', waitsFor: null });

  await p.lazy('unblock', 't', '-m', 'Carry on.');
  const { turns, head } = await p.settled('t');
  expect(turns.map(({ kind }: { kind: string }) => kind).join()).toBe(
    'work,work,pair,pair,work,work',
  );
  expect(turns[3]).toMatchObject({
    content: 'Ran: committed',
    commitBefore: task.head,
    commitAfter: head,
  });
  expect(p.git('log', '-1', '--format=%s', head)).toBe('Mine');
  expect(textOf(p.homeFile(task, 'prompt'))).toMatch(
    /--resume=own[^]*> Ran: committed[^]*Carry on/,
  );
  await p.lazy('unblock', 't', '-m', 'Again.');
  await p.settled('t');
  expect(textOf(p.homeFile(task, 'prompt'))).not.toContain('Ran: committed');

  await begin('lazy pair t --host');
  expect(await p.lazy('stop', 't')).toMatchObject({ status: 'blocked', turnCount: 4 });
  expect(isRunning(lastRun().pid)).toBe(false);
  await term.shows(/ended the conversation/);

  await begin('lazy pair t --host');
  term.type('echo crash');
  await term.shows(/Ran: crash/);
  await p.killDaemon();
  await expect.poll(() => isRunning(lastRun().parent)).toBe(false);
  expect((await p.settled('t')).turns.at(-1)).toMatchObject({
    content: 'Ran: crash',
    outcome: 'interrupted',
  });

  await begin('lazy pair t --host');
  term.type('echo killed');
  await term.shows(/Ran: killed/);
  const { pid, parent } = lastRun();
  onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGKILL')));
  process.kill(parent, 'SIGKILL');
  expect((await p.settled('t')).turns.at(-1)).toMatchObject({ content: 'Ran: killed' });
});

test('a pairing on the host finds an unfinished merge in the worktree, and keeps it', async () => {
  const { p, term, begin, lastRun } = withStandIn();
  const task = await p.work('t', '--agent', 'claude-code');
  await begin('lazy pair t --host');
  term.type('echo mine >both && git add both && git commit -qm Mine && echo committed');
  await term.shows(/Ran: committed/);
  await p.lazy('stop', 't');
  writeFiles(p.root, { both: 'theirs\n', clean: 'clean\n' });
  p.git('add', 'both', 'clean');
  p.git('commit', '-m', 'Theirs');
  // The stand-in resolves nothing.
  await p.run(['sync', 't']);
  await expect.poll(async () => (await p.settled('t')).problem?.code).toBe('merge_unfinished');
  rmSync(task.worktree, { recursive: true });

  await begin('lazy pair t --host');
  expect(textOf(join(task.worktree, 'both'))).toContain('<<<<<<<');
  const briefing = textOf(lastRun().args.at(-1));
  expect(briefing).toContain('lazy sync t --continue');
  // Only the quoted history may name a tool that is not there.
  expect(briefing).not.toMatch(/^[^>\n].*lazy_commit/m);
  expect(await p.refusal('sync', 't', '--abort')).toMatchObject({ code: 'in_pairing' });
  expect(existsSync(join(task.worktree, 'clean'))).toBe(true);
  term.type('echo settled | tee both');
  await term.shows(/Ran: settled/);
  await p.lazy('stop', 't');
  await p.text('sync', 't', '--continue');
  expect(p.git('rev-parse', 'lazy/t^2')).toBe(p.git('rev-parse', 'main'));
});

test('a pairing without a task is kept whole across a restart of the daemon', async () => {
  const { p, term, begin, lastRun } = withStandIn();
  await begin('lazy pair --host');
  expect(lastRun().args).toEqual(['--session-id', expect.any(String)]);
  term.type('pwd');
  await term.shows(/Ran: /);
  await p.lazy('daemon', 'restart');
  term.type('echo later');
  await term.shows(/Ran: later/);
  term.type('/exit');
  await term.shows(/lazy conversations 1/);

  expect(await p.lazy('conversations')).toMatchObject([{ id: 1, title: 'pwd', folder: p.root }]);
  const shown = await p.lazy('conversations', '1');
  const { messages } = METHODS['lazy/conversations/get'].result.parse(shown);
  expect(messages.map(({ text }) => text)).toEqual([
    'pwd',
    `Ran: ${p.root}`,
    'echo later',
    'Ran: later',
  ]);
  expect(await p.text('conversations', '1')).toMatch(/^1\. pwd[^]*Agent\n {2}Ran: later\n$/);
  expect(await p.refusal('conversations', '2')).toMatchObject({ code: 'conversation_not_found' });
});

test('pair and chat refuse without a terminal, and for an agent that is not interactive', async () => {
  const p = project();
  await p.work('t');
  for (const command of ['pair', 'chat']) {
    const { message } = await p.refusal(command, 't');
    expect(message).toMatch(new RegExp(`^lazy ${command} .* needs a terminal`));
  }
  expect((await p.run(['pair'])).code).toBe(2);
  const { refusals } = await (await p.connect()).call('lazy/terminals/list', { task: 't' });
  expect(refusals).toMatchObject({
    pair: { code: 'not_interactive', remedy: { command: 'lazy shell t' } },
    chat: { code: 'not_interactive', remedy: { command: 'lazy ask t' } },
  });
});

test('a spent budget refuses a pairing, and an attempt that loses is closed once its pairing ends', async () => {
  const { p, term, begin } = withStandIn();
  const model = await scriptedModel([always(say('Fine'))]);
  const asking = shellAgent(`${ASKS_ONCE}; echo c > c; commit Add`, { endpoint: model.url });
  p.configure({ agents: { asking } });
  await p.start('t', '--agents', 'asking,claude-code');
  await Promise.all([p.settled('t'), p.settled('t-claude-code')]);

  const client = await p.connect();
  p.configure({ limits: { task_tokens: 1 } });
  await client.call('lazy/tasks/edit', { task: 't', agent: 'claude-code' });
  const pairing = client.call('lazy/pairing/begin', { task: 't', folder: p.root, variables: {} });
  await expect(pairing).rejects.toMatchObject({ code: 'task_budget_spent' });

  await begin('lazy pair t-claude-code --host');
  const { pending } = await client.call('lazy/merge/accept', { task: 't' });
  expect(pending).toMatchObject([{ remedy: { command: 'lazy stop t-claude-code' } }]);
  term.type('echo m >mine && echo written');
  await term.shows(/Ran: written/);
  term.type('/exit');
  await p.settled('t-claude-code');
  await expect
    .poll(async () => (await client.call('lazy/followThrough/retry', {})).steps)
    .toEqual([]);
  expect((await p.lazy('show', 't-claude-code')).status).toBe('abandoned');
  const { worktree } = await client.call('lazy/tasks/reopen', { task: 't-claude-code' });
  expect(textOf(join(worktree!, 'mine'))).toBe('m\n');
});
