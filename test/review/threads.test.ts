import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { textOf } from '../support/project';
import { reusedProject } from '../support/reused-project';

const reuse = reusedProject({ repository: { files: { a: 'one\ntwo\nthree\n' } } });
const p = reuse.project;
const lines = (line: number) => ({ file: 'a', line });

/** Changes line 2 of `a` in its first turn, and answers each question with its turn's number. */
const AGENT = `
if [ "$LAZY_TURN_KIND" = ask ]; then
  case "$prompt" in *'new:'*CRASH*) [ -e "$HOME/mended" ] || exit 3;; *'new:'*SLOW*) await_file go;; esac
  echo "Answer $turn."; exit
fi
if [ $turn = 1 ]; then printf 'one\\nTWO\\nthree\\n' > a; commit "Shout"; fi
echo "Work $turn."`;

/** A task that has had one turn. `files` are committed to `main` first. */
async function reviewed(agent = AGENT, files?: Record<string, string>) {
  const { t: task } = await reuse({ agent });
  if (files) p.commit(files);
  let client = await p.connect();
  const made = await client.call('lazy/tasks/create', { code: task, goal: 'Do t' });
  await client.call('lazy/turns/start', { task });
  const rest = () => client.call('lazy/tasks/wait', { tasks: [task] });
  await rest();
  const threads = async () => (await client.call('lazy/threads/list', { task })).items;
  return {
    task,
    made,
    rest,
    threads,
    call: ((...args) => client.call(...args)) as typeof client.call,
    comment: (body: string, place: object) =>
      client.call('lazy/threads/post', { task, intent: 'comment', body, ...place }),
    ask: (body: string, place = {}) =>
      client.call('lazy/threads/post', { task, intent: 'ask', body, ...place }),
    answerTo: ({ id }: { id: number }) => client.call('lazy/threads/wait', { task, message: id }),
    async unblock(message: string) {
      await client.call('lazy/turns/unblock', { task, message });
      await rest();
    },
    messages: async () => (await threads()).flatMap((thread) => thread.messages),
    async restart() {
      await p.killDaemon();
      client = await p.connect();
    },
  };
}

const count = (text: string, part: string) => text.split(part).length - 1;

describe('comments and notes', () => {
  test('ride the next unblock once, with their place, and are then filed', async () => {
    const { task, made, unblock, threads } = await reviewed();
    await p.text('comment', task, '--file', 'a', '--line', '2-3', '-m', 'Too loud.');
    await p.run(['comment', task, '--file', 'a', '--line', '2', '--side', 'old'], {
      input: 'I liked this.',
    });
    await p.text('comment', task, '--quote', 'Work 1.', '-m', 'Say more.');
    expect(await p.lazy('comment', task, '-m', 'Mind the tabs.')).toMatchObject({
      state: 'queued',
    });
    expect(await p.lazy('threads', task)).toMatchObject([
      { file: 'a', side: 'new', line: 2, anchor: 'exact', messages: [{ state: 'pending' }] },
      { side: 'old', messages: [{ body: 'I liked this.', state: 'pending' }] },
      { on: 'prose', prose: { quote: 'Work 1.' } },
    ]);

    const { stderr } = await p.run(['unblock', task, '-m', 'Go on.']);
    await p.lazy('wait', task);
    await unblock('And again.');

    expect(stderr).toContain('Also delivering 3 queued comments.');
    const prompt = p.prompt(made, 2);
    expect(prompt).toMatch(/a, lines 2-3 \(new side\)\s+```\nTWO\nthree\n```[^#]+Too loud\./);
    expect(prompt).toMatch(/a, line 2 \(old side[^#]+two[^#]+I liked this\./);
    expect(prompt).toMatch(/> Work 1\.[^#]+Say more\.[^]*Go on\./);
    expect(prompt).toContain('Mind the tabs.');
    expect(p.prompt(made, 3)).not.toMatch(/^## (Review comments|Notes on)/m);
    const delivered = { filed: true, messages: [{ state: 'delivered', turn: 2 }] };
    expect(await threads()).toMatchObject([delivered, delivered, delivered]);
    const heading = `Thread ${(await threads())[0].id} · a:2-3 · filed`;
    expect(await p.text('threads', task)).toMatch(
      new RegExp(`${heading}[^]*delivered in turn 2[^]*seen in turn 2\\s+Mind the tabs`),
    );
  });

  test('can be reworded or withdrawn until they are delivered, and not after', async () => {
    const { task, made, call, comment, unblock, messages } = await reviewed();
    const kept = await comment('First thought.', { lines: lines(1) });
    const dropped = await comment('Never mind.', { lines: lines(2) });
    await p.text('threads', task, '--edit', String(kept.id), '-m', 'Second thought.');
    await p.text('threads', task, '--withdraw', String(dropped.id));
    await unblock('Go.');

    expect(p.prompt(made, 2)).toContain('Second thought.');
    expect(p.prompt(made, 2)).not.toMatch(/First thought|Never mind/);
    expect(await messages()).toMatchObject([
      { state: 'delivered', earlier: [{ body: 'First thought.', turn: null }] },
      { state: 'withdrawn', body: 'Never mind.', turn: null },
    ]);
    await expect(call('lazy/threads/withdraw', { task, message: kept.id })).rejects.toMatchObject({
      code: 'already_seen',
    });
    await expect(
      call('lazy/threads/edit', { task, message: dropped.id, body: 'Back.' }),
    ).rejects.toMatchObject({ code: 'message_withdrawn' });
  });

  test('in no place, or one that is not there, are refused and the typed words kept', async () => {
    const { task, comment, threads } = await reviewed();
    await expect(comment('x', {})).rejects.toMatchObject({ code: 'no_anchor' });
    await expect(comment('x', { thread: 999 })).rejects.toMatchObject({ code: 'thread_not_found' });
    await expect(comment('x', { lines: lines(1), prose: { quote: 'q' } })).rejects.toMatchObject({
      code: 'several_anchors',
    });
    expect((await p.run(['comment', task, '--file', 'a', '-m', 'x'])).code).toBe(2);
    const { stderr } = await p.run(['comment', task, '--file', 'a', '--line', '9'], {
      input: 'Long thoughts.',
    });

    expect(textOf(/Your text is in (\S+\.md)/.exec(stderr)![1])).toBe('Long thoughts.');
    expect(await threads()).toEqual([]);
  });

  test('gate accept only if they are comments', async () => {
    const { task, call, comment } = await reviewed();
    await call('lazy/notes/add', { task, body: 'For later.' });
    const { id } = await comment('Wait.', { lines: lines(1) });
    await expect(call('lazy/merge/accept', { task })).rejects.toMatchObject({
      message: expect.stringContaining('comment'),
    });
    await call('lazy/threads/withdraw', { task, message: id });

    expect((await call('lazy/merge/accept', { task })).task.status).toBe('complete');
  });

  test('survive a failed launch and a kill before the launch, and arrive exactly once', async () => {
    const { task, made, call, comment, unblock, messages, restart, rest } = await reviewed();
    await comment('Precious comment.', { lines: lines(2) });
    await call('lazy/notes/add', { task, body: 'Precious note.' });

    p.configure({ automation: { pre_turn: 'exit 1' } });
    await expect(unblock('Precious feedback.')).rejects.toThrow(/pre_turn/);
    expect(await messages()).toMatchObject([{ state: 'pending', turn: null }]);

    const [reached, go] = ['reached', 'go'].map((name) => join(p.box.folder, name));
    p.configure({
      automation: { pre_turn: `[ -e ${go} ] || { touch ${reached}; sleep 60; }` },
    });
    const cut = unblock('Precious feedback.').catch(() => 'cut');
    await expect.poll(() => existsSync(reached), { timeout: 20_000 }).toBe(true);
    writeFileSync(go, '');
    await restart();
    expect(await cut).toBe('cut');
    await rest();
    await unblock('Later.');

    for (const words of ['Precious comment.', 'Precious note.', 'Precious feedback.']) {
      expect(count(p.prompt(made, 2), words)).toBe(1);
    }
    expect(p.prompt(made, 3)).not.toMatch(/^## (Review comments|Notes on)/m);
    expect(await messages()).toMatchObject([{ state: 'delivered', turn: 2 }]);
    expect((await call('lazy/notes/list', { task })).items).toMatchObject([{ turn: 2 }]);
  });

  test('follow their line across a turn, a rename and a sync', async () => {
    const body = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join('');
    const agent = `case $turn in
        1) echo end >> a;;
        2) awk 'NR == 8 { print "added" } NR == 15 { $0 = "rewritten" } 1' a > b; mv b a;;
        3) mv a renamed;;
        *) exit;; esac; commit "Turn $turn"`;
    const { task, made, comment, unblock, threads } = await reviewed(agent, { a: body });
    const { thread } = await comment('Follows.', { lines: lines(10) });
    await comment('Falls behind.', { lines: lines(15) });

    await unblock('Edit.');
    expect(await threads()).toMatchObject([
      { file: 'a', line: 11, anchor: 'moved' },
      {
        line: null,
        anchor: 'outdated',
        replacement: 'rewritten',
        original: { snippet: 'line 15' },
      },
    ]);
    await unblock('Rename.');
    expect((await threads())[0]).toMatchObject({ file: 'renamed', line: 11, anchor: 'moved' });

    writeFileSync(join(p.root, 'a'), `upstream\nupstream too\n${body}`);
    p.git('commit', '-qam', 'Upstream');
    await p.lazy('sync', task);
    expect((await threads())[0]).toMatchObject({
      file: 'renamed',
      line: 13,
      original: { file: 'a', line: 10, snippet: 'line 10' },
    });

    await comment('Still.', { thread });
    await unblock('Look.');
    expect(p.prompt(made, 4)).toMatch(
      /renamed, line 13[^#]+earlier:\s+> Follows[^#]+new:\s+> Still/,
    );
  });
});

describe('asks', () => {
  test('are answered in their thread, leave the status alone, and can become a task', async () => {
    const { task, made, call, comment, unblock, threads } = await reviewed();
    const { thread } = await comment('Not yet sent.', { lines: lines(2) });
    const question = 'Why shout? It hurts.';
    const answer = await p.text('ask', task, '--reply', String(thread), '-m', question);

    expect(answer).toMatch(/^Answer 2\.\n\n\(From the task's record/);
    expect(p.prompt(made, 2)).toMatch(/a, line 2[^#]+Why shout\?/);
    expect(p.prompt(made, 2)).toMatch(/Shout[^]*-two\n\+TWO/);
    expect(p.prompt(made, 2)).not.toContain('Not yet sent.');
    const { history } = await p.lazy('show', task);
    expect(history.map(({ to }) => to)).toEqual(['backlog', 'working', 'blocked']);

    await unblock('Do as agreed.');
    expect(p.prompt(made, 3)).toMatch(/earlier:\s+> Why shout[^#]+> Answer 2\.[^#]+> Not yet sent/);

    expect(await p.lazy('threads', task, '--promote', String(thread))).toMatchObject({
      code: 'why-shout',
      goal: 'Why shout?',
      parent: task,
      status: 'backlog',
    });
    expect((await p.lazy('show', 'why-shout')).prompt).toMatch(
      new RegExp(`review of ${task}[^]*It hurts[^]*Answer 2`),
    );
    await expect(call('lazy/threads/promote', { task, thread })).rejects.toThrow(/why-shout/);
    expect(await threads()).toMatchObject([
      { filed: true, promotedTo: 'why-shout', refusals: { promote: { code: 'already_promoted' } } },
    ]);

    expect(await p.lazy('ask', task, '-m', 'And now?')).toMatchObject({
      taskId: made.id,
      answer: expect.stringContaining('Answer 4.'),
      turnNumber: 4,
      sessionId: null,
    });
  });

  test('go before an unblock, and one that fails strands nothing and can be sent again', async () => {
    const { task, made, call, ask, unblock, threads } = await reviewed();
    const slow = await ask('SLOW');
    const failing = await ask('CRASH');
    const regretted = await ask('Regretted');
    await ask('Last');
    await expect.poll(() => textOf(p.homeFile(made, 'prompt-2')), { timeout: 20_000 }).not.toBe('');
    await call('lazy/threads/withdraw', { task, message: regretted.id });
    await expect(call('lazy/threads/withdraw', { task, message: slow.id })).rejects.toThrow(
      /being answered/,
    );
    expect(await call('lazy/threads/retry', { task, message: slow.id })).toMatchObject({
      state: 'asking',
    });
    const unblocked = unblock('Now work.');
    const status = async () => (await call('lazy/tasks/get', { task })).status;
    await expect.poll(status, { timeout: 20_000 }).toBe('working');
    p.release(made, 'go');
    await unblocked;

    const { items } = await call('lazy/turns/list', { task });
    expect(items.filter(({ role }) => role === 'human').map(({ kind }) => kind)).toEqual([
      ...['work', 'ask', 'ask', 'ask', 'work'],
    ]);
    expect((await threads()).map(({ filed, messages }) => [messages[0].state, filed])).toEqual([
      ['answered', true],
      ['failed', false],
      ['withdrawn', true],
      ['answered', true],
    ]);
    const resend = `lazy threads ${task} --resend ${failing.id}`;
    expect(await p.text('threads', task, '--open')).toMatch(
      new RegExp(`^Thread ${failing.thread} .*\n.*failed\n\\s+CRASH\n[^]*${resend}\n$`),
    );
    p.release(made, 'mended');
    expect(await p.text('threads', task, '--resend', String(failing.id))).toContain('Answer 6.');
  });

  test('outlive a kill: a waiting one is asked once, and one in flight is not repeated', async () => {
    const { task, made, ask, answerTo, restart } = await reviewed();
    const inFlight = await ask('SLOW');
    const waiting = await ask('Behind it');
    await expect.poll(() => textOf(p.homeFile(made, 'prompt-2')), { timeout: 20_000 }).not.toBe('');
    await restart();

    expect(await answerTo(waiting)).toMatchObject({ answer: { turn: 3 } });
    expect((await answerTo(inFlight)).ask).toMatchObject({
      body: 'SLOW',
      state: 'failed',
      turn: 2,
      problem: { remedy: { command: `lazy threads ${task} --resend ${inFlight.id}` } },
    });
    expect(existsSync(p.homeFile(made, 'prompt-4'))).toBe(false);
  });

  test('that cannot launch are kept with the reason, and an ended task answers from its record', async () => {
    const { task, call, ask, answerTo } = await reviewed();
    await call('lazy/tasks/create', { code: 'idle', goal: 'Never run' });
    expect(await p.refusal('ask', 'idle', '-m', 'Anyone?')).toMatchObject({ code: 'never_ran' });
    expect((await call('lazy/threads/list', { task: 'idle' })).items).toMatchObject([
      { messages: [{ body: 'Anyone?', state: 'failed' }] },
    ]);

    await call('lazy/merge/accept', { task });
    const late = await p.text('comment', task, '--quote', 'Work', '-m', 'Late');
    expect(late).toContain(`waits until ${task} is reopened`);
    expect(await p.text('threads', task)).toContain('pending, waits until the task is reopened');
    writeFileSync(join(p.root, 'lazy.toml'), 'not toml');
    const question = await ask('What was it for?');
    expect((await answerTo(question)).ask).toMatchObject({ state: 'failed', turn: null });

    rmSync(join(p.root, 'lazy.toml'));
    p.configure({});
    expect(await call('lazy/threads/route', { task })).toMatchObject({ route: 'record' });
    await call('lazy/threads/retry', { task, message: question.id });
    expect((await answerTo(question)).answer).toMatchObject({ source: 'record' });
    expect(await call('lazy/tasks/get', { task })).toMatchObject({ status: 'complete' });
  });
});
