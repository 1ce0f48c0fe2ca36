import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { DaemonClient } from '../../server/client/daemon-client';
import { TerminalInput } from '../../shared/terminal-input';
import { engine } from '../support/engine';
import { project, textOf } from '../support/project';
import { mcpClient } from '../support/mcp-client';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { callTool, hang, say, scriptedModel, STEP_USAGE } from '../support/scripted-model';
import { terminal } from '../support/terminal';
import { ANSWER_TOKENS } from '../usage/limited-project';

const API_KEY = 'sk-ant-api03-made-up-real-secret-key';
/** The footer of Claude Code's prompt, which it draws only once it has nothing left to ask. */
const READY = /bypass permissions on/;

const commit = (message: string) => callTool('mcp__lazy__lazy_commit', { message });
const write = (name: string) =>
  callTool('Write', { file_path: `/workspace/${name}`, content: name });

/** A task `t` whose agent has committed `first`, and rests. */
async function pausedTask() {
  const model = await scriptedModel([write('first'), commit('Add first'), say('First is in.')]);
  const p = project({
    runner: 'docker',
    config: {
      agent: { agent_id: 'claude-code' },
      agents: { 'claude-code': { endpoint: model.url } },
      runner: { network: 'none' },
      permissions: { protected: ['a'] },
    },
    repository: { files: { a: 'old\n' } },
    env: { ANTHROPIC_API_KEY: API_KEY },
  });
  const task = await p.work('t', '--prompt', 'Keep it plain.');
  await p.lazy('memory', 'save', 'late', '-m', 'Saved after the session began.');
  const sessions = p.homeFile(task, '.claude/projects/-workspace');
  const transcripts = () => readdirSync(sessions).filter((name) => name.endsWith('.jsonl'));
  return {
    ...{ p, model, task, sessions, transcripts },
    told: () => JSON.stringify(model.requests.at(-1)!.body),
    /** Claude Code writes its transcript a moment after its screen. */
    hasWritten: (words: string) =>
      expect
        .poll(() => transcripts().some((name) => textOf(join(sessions, name)).includes(words)))
        .toBe(true),
  };
}

/** Claude Code takes an Enter that comes with the words for part of a paste. */
async function send(term: ReturnType<typeof terminal>, words: string, answer: RegExp) {
  term.write(words);
  await expect.poll(() => term.screen()).toContain(words.replace(/^!/, ''));
  term.type('');
  await term.shows(answer);
}

async function openOver(client: DaemonClient, kind: 'pair' | 'chat') {
  const size = { columns: 120, rows: 40 };
  const { id } = await client.call('lazy/terminals/open', { task: 't', kind, size });
  const { stream } = await client.call('lazy/terminals/attach', { terminal: id });
  let screen = '';
  void (async () => {
    for await (const bytes of client.read(stream)) screen += bytes;
  })().catch(() => undefined);
  const input = new TerminalInput(id, (method, params) => client.call(method, params));
  // Spaces are often drawn as moves of the cursor, so only single words can be looked for.
  const shows = (word: string) => expect.poll(() => screen).toContain(word);
  await shows('bypass');
  return {
    id,
    async send(word: string, answer: string) {
      await input.write(Buffer.from(word));
      await shows(word);
      await input.write(Buffer.from('\r'));
      await shows(answer);
    },
  };
}

describeIf('claude', 'pairing and chat with the real Claude Code', () => {
  test('a pairing holds the task, becomes one turn, and is there for the next unblock', async () => {
    const { p, model, task, told } = await pausedTask();
    const spent = async () => (await p.lazy('stats', 'limits', '--task', 't')).tasks.items[0].used;
    const before = await spent();
    // Its first answer spends the budget, and it goes on all the same.
    p.configure({ limits: { task_tokens: before + 1 } });
    const term = terminal(p);
    term.type('lazy pair t');
    await term.shows(READY);

    expect(await p.lazy('status', 't')).toMatchObject({ status: 'pairing' });
    const verbs = [
      ['unblock', 't', '-m', 'Sent meanwhile.'],
      ['accept', 't'],
      ['sync', 't'],
      ['close', 't'],
    ];
    for (const words of verbs) {
      expect(await p.refusal(...words, '--yes')).toMatchObject({
        remedy: { command: 'lazy stop t' },
      });
    }
    const builder = await mcpClient(p);
    expect(await builder.refusal('lazy_stop', { task_id: 't' })).toContain('Only a person can end');
    const client = await p.connect();
    await expect(openOver(client, 'pair')).rejects.toMatchObject({ code: 'in_pairing' });

    const change = 'echo new >a; env; grep -rIsl "real-secre[t]" /home /tmp';
    model.push(callTool('Bash', { command: change }), commit('Renew a'), say('It is renewed.'));
    await send(term, 'Renew a for me', /It is renewed/);
    expect(told()).toContain('First is in.');
    expect(told()).toContain('- late: Saved after the session began.');
    model.push(write('scratch'), say('Scratch is written.'));
    await send(term, 'Now leave a note', /Scratch is written/);
    expect(told()).not.toContain('real-secret');
    expect(model.requests.at(-1)!.headers['x-api-key']).toBe(API_KEY);
    await send(term, '/exit', /The pairing is turn 2 of t\.\s+Left uncommitted:\s+scratch/);

    const paired = await p.lazy('show', 't');
    expect(paired).toMatchObject({ status: 'conflict', turnCount: 2 });
    expect(paired.head).not.toBe(task.head);
    expect(paired.turns.slice(2)).toMatchObject([
      { kind: 'pair', actor: 'human', content: '(1) Renew a for me\n\n(2) Now leave a note' },
      {
        content:
          '(1) It is renewed.\n\n(2) Scratch is written.\n\n[1 file left uncommitted: scratch]',
        ...{ outcome: 'completed', commitBefore: task.head, commitAfter: paired.head },
        usage: { outputTokens: 5 * STEP_USAGE.outputTokens },
      },
    ]);

    expect(await spent()).toBeGreaterThanOrEqual(before + 5 * ANSWER_TOKENS);
    for (const kind of ['pair', 'chat'] as const) {
      await expect(openOver(client, kind)).rejects.toMatchObject({ code: 'task_budget_spent' });
    }
    p.configure({ limits: { task_tokens: 1_000_000 } });

    rmSync(join(task.worktree, 'scratch'));
    await p.lazy('protected', 't', '--approve', 'a');
    model.push(say('Carried on.'));
    await p.lazy('unblock', 't', '-m', 'Carry on.');
    const { turns } = await p.settled('t');
    expect(told()).toMatch(/Renew a for me.*Scratch is written.*Sent meanwhile.*Carry on\./);
    expect(turns.map(({ kind }: { kind: string }) => kind).join()).toBe(
      'work,work,pair,pair,work,work',
    );
  });

  test('a pairing is recorded when its client dies, is stopped, or loses its daemon', async () => {
    const { p, model, task, sessions, told, hasWritten } = await pausedTask();
    const lastTurn = async () => (await p.settled('t')).turns.slice(-2);
    const pair = async (word: string, answer: string) => {
      const client = await p.connect();
      const opened = await openOver(client, 'pair');
      model.push(say(answer));
      await opened.send(word, answer);
      await hasWritten(answer);
      return { client, ...opened };
    };

    const term = terminal(p);
    term.type(`sh -c 'echo $$ >../pid; exec lazy pair t'`);
    await term.shows(READY);
    model.push(say('Alpha.'));
    await send(term, 'Before the kill', /Alpha\./);
    await hasWritten('Alpha.');
    process.kill(Number(textOf(join(p.root, '../pid'))), 'SIGKILL');
    expect(await lastTurn()).toMatchObject([{ content: 'Before the kill' }, { content: 'Alpha.' }]);

    p.configure({ automation: { pre_turn: 'touch "$HOME/setting-up"; sleep 600' } });
    const calledOff = openOver(await p.connect(), 'pair').catch((error: unknown) => error);
    await expect.poll(() => existsSync(p.homeFile(task, 'setting-up'))).toBe(true);
    expect(await p.lazy('stop', 't')).toMatchObject({ status: 'blocked', stopped: null });
    expect(await calledOff).toMatchObject({ code: 'stopped' });
    p.configure({ automation: { pre_turn: 'true' } });

    const stopped = await pair('Stopping', 'Bravo');
    expect(await p.lazy('stop', 't')).toMatchObject({ status: 'blocked', stopped: null });
    expect(
      await stopped.client.call('lazy/terminals/wait', { terminal: stopped.id }),
    ).toMatchObject({
      turn: 3,
      problem: { code: 'stopped' },
    });

    await pair('Restarting', 'Charlie');
    await p.lazy('daemon', 'restart', '--yes');
    expect(await lastTurn()).toMatchObject([{ content: 'Restarting' }, { content: 'Charlie' }]);

    rmSync(sessions, { recursive: true });
    const fresh = await openOver(await p.connect(), 'pair');
    model.push(write('second'), commit('Add second'), say('Delta'));
    await fresh.send('Crashing', 'Delta');
    expect(told()).toMatch(/Keep it plain.*Charlie/);
    await hasWritten('Delta');
    await p.killDaemon();
    const recovered = await p.settled('t');
    expect(recovered).toMatchObject({ status: 'blocked', turnCount: 5 });
    expect(recovered.turns.slice(-2)).toMatchObject([
      { kind: 'pair', content: 'Crashing' },
      { content: 'Delta', outcome: 'interrupted', commitAfter: recovered.head },
    ]);

    model.push(say('Carried on.'));
    await p.lazy('unblock', 't', '-m', 'Carry on.');
    expect((await p.settled('t')).turnCount).toBe(6);
    expect(told()).toMatch(/Crashing.*Delta.*Keep it plain.*Carry on\./);
  });

  test('a pairing outlasts its container and a change of agent, and needs the files of a merge', async () => {
    const { p, model, task, hasWritten } = await pausedTask();
    p.configure({ agents: { other: { harness: 'claude-code', endpoint: model.url } } });
    const client = await p.connect();
    const opened = await openOver(client, 'pair');
    model.push(say('Golf'));
    await opened.send('Dying', 'Golf');
    await hasWritten('Golf');
    await p.lazy('edit', 't', '--agent', 'other');
    const [container] = await p.containers();
    await engine().docker.getContainer(container).kill();
    const after = await p.settled('t');
    expect(after).toMatchObject({ status: 'blocked', agent: 'other', turnCount: 2 });
    expect(after.turns.at(-1)).toMatchObject({ content: 'Golf', outcome: 'interrupted' });

    writeFiles(p.root, { first: 'theirs' });
    p.git('add', 'first');
    p.git('commit', '-m', 'Theirs');
    model.push(say('I leave it.'));
    await p.run(['sync', 't']);
    await expect.poll(async () => (await p.settled('t')).problem?.code).toBe('merge_unfinished');
    rmSync(task.worktree, { recursive: true });
    await client.call('lazy/tasks/worktree', { task: 't' });
    writeFiles(task.worktree, { first: 'in the way' });
    const size = { columns: 120, rows: 40 };
    await expect(
      client.call('lazy/terminals/open', { task: 't', kind: 'pair', size }),
    ).rejects.toMatchObject({ remedy: { files: ['first'] } });
    expect(await p.lazy('status', 't')).toMatchObject({ status: 'blocked' });
  });

  test('a chat only reads, on a paused and on a finished task, and leaves both as they were', async () => {
    const { p, model, task, sessions, transcripts, told } = await pausedTask();
    const [own] = transcripts();
    const before = textOf(join(sessions, own));
    const client = await p.connect();
    const silent = await openOver(client, 'chat');
    expect(await client.call('lazy/terminals/close', { terminal: silent.id })).toMatchObject({
      turn: null,
    });

    const term = terminal(p);
    term.type('lazy chat t');
    await term.shows(READY);
    for (const verb of ['resume', 'accept', 'sync', 'close']) {
      expect(await p.refusal(verb, 't', '--yes')).toMatchObject({ code: 'in_chat' });
    }
    model.push(write('forbidden'), commit('Forbidden'), say('I cannot write.'));
    await send(term, 'Write a file', /I cannot write/);
    const { body } = model.requests.at(-1)!;
    expect(body.output_config).toMatchObject({ effort: 'medium' });
    expect(body.tools!.map(({ name }) => name).join()).not.toMatch(/Write|Edit|Bash|commit/);
    expect(told()).toContain('First is in.');
    expect(told()).toContain('- late: Saved after the session began.');
    model.push(say('That failed too.'));
    await send(term, '!touch by-hand', /Read-only file system[^]*That failed too/);
    await send(term, '/exit', /The chat is turn 2\./);

    const { status, agent, model: chosen, effort, head } = task;
    const after = await p.lazy('show', 't');
    expect(after).toMatchObject({ status, agent, model: chosen, effort, head });
    expect(after.turns.slice(2)).toMatchObject([
      { kind: 'chat', content: '(1) Write a file\n\n(2)\n! touch by-hand' },
      { kind: 'chat', content: '(1) I cannot write.\n\n(2) That failed too.' },
    ]);
    expect(readdirSync(task.worktree).sort()).toEqual(['.git', 'a', 'first']);
    expect(textOf(join(sessions, own))).toBe(before);

    const asked = model.requests.length;
    model.push(hang());
    await p.lazy('resume', 't');
    await expect(openOver(client, 'chat')).rejects.toMatchObject({ code: 'agent_busy' });
    await expect.poll(() => model.requests.length).toBe(asked + 1);
    expect(told()).not.toContain('I cannot write.');
    await p.lazy('stop', 't');

    await p.lazy('accept', 't');
    const finished = await openOver(client, 'chat');
    model.push(
      callTool('Grep', { pattern: '^old$', output_mode: 'content' }),
      write('late'),
      say('Echo'),
    );
    await finished.send('Why', 'Echo');
    expect(told()).toMatch(/First is in.*a:1:old/);
    expect(told()).not.toContain('I cannot write.');
    expect(await p.refusal('reopen', 't')).toMatchObject({ code: 'in_chat' });
    expect(await p.lazy('stop', 't')).toMatchObject({ status: 'complete', turnCount: 4 });

    rmSync(sessions, { recursive: true });
    const fromRecord = await openOver(client, 'chat');
    model.push(say('Foxtrot'));
    await fromRecord.send('Again', 'Foxtrot');
    expect(told()).toMatch(/Keep it plain.*Add first.*\+first/);
    await p.lazy('stop', 't');
    expect(existsSync(p.homeFile(task, '../last-head'))).toBe(false);
    expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);
    expect(await p.containers()).toEqual([]);
  });
});
