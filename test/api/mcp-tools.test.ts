import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openMcpClient } from '../support/mcp-client';
import { writeFiles } from '../support/sandbox';
import { suiteProject } from '../support/suite-project';

const SECRET = 'a-made-up-secret-value';
const LONG_PROMPT = 'Mind the details. '.repeat(3000);
const LARGEST_ANSWER = 17_000;
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const REPORT = {
  sections: [{ kind: 'what_was_done', body: 'Counted.' }],
  presentation: { groups: [{ title: 'Notes', items: [{ kind: 'file', file: 'docs' }] }] },
};

const p = suiteProject({
  agent: `tool() { lazy-agent call "lazy_$1" "$2"; }
    case $LAZY_TASK in
    big)
      if [ $turn = 1 ]; then
        seq 1 9000 > numbers; mkdir docs; echo "key=$KEY" > docs/note; printf 'a\\0b' > blob
        commit Count; tool report '${JSON.stringify(REPORT)}' > /dev/null
        tool raise '{"blocking": true, "content": "From one or from zero?"}' > /dev/null
      else echo more > more; commit More; fi
      echo Counted. ;;
    busy) tool update_progress '{"message": "Thinking"}'; await_file never ;;
    lead)
      tool create '{"goal": "Help", "code": "helper"}'
      tool comment '{"task_id": "helper", "message": "Use tabs."}'
      echo data > data; tool artifact_add '{"task_id": "helper", "path": "data"}'; rm data
      tool message_post '{"title": "Disk is full", "body": "Free some room."}'
      tool comment '{"message": "Mine", "file": "a", "line": 1}' 2>&1 || true
      tool show '{"task_id": "big", "section": "threads"}' ;;
    esac`,
});
let builder: Awaited<ReturnType<typeof openMcpClient>>;

beforeAll(async () => {
  await p.run(['env', 'set', '--project', 'KEY'], { input: SECRET });
  await p.work('big', '--prompt', LONG_PROMPT);
  await p.start('busy');
  builder = await openMcpClient(p);
});
afterAll(() => builder.client.close());

/** Every page of an answer, each of which has to be small and to name the next. */
async function pages(name: string, input: object) {
  const all = [];
  let cursor: string | undefined;
  do {
    const page = await builder.call(name, { ...input, cursor });
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(LARGEST_ANSWER);
    if (page.next !== null) expect(page.more).toContain(page.next);
    all.push(page);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
  return all;
}

async function codes(name: string, input: object = {}) {
  return (await pages(name, input)).flatMap(({ items }) => items).map(({ code }) => code);
}

describe('reading', () => {
  test('status gives a builder the project, or one task, and an address that signs nobody in', async () => {
    expect(await builder.call('lazy_status')).toEqual({
      root: p.root,
      tasks: { blocked: 1, working: 1 },
      active: { count: 1, codes: ['busy'] },
      blocked: { count: 1, codes: ['big'] },
      raised: { blocking: 1, fyi: 0 },
      unreadMessages: 0,
      dashboard_url: expect.stringMatching(/^http:\/\/lazy\.localhost:\d+$/),
    });
    expect(await builder.call('lazy_status', { task_id: 'big' })).toMatchObject({
      ...{ code: 'big', branch: 'lazy/big', uncommitted: [] },
      prompt: expect.stringMatching(/^Mind[^]*more characters\. lazy_show has them/),
    });
  });

  test('the lists filter and page', async () => {
    const client = await p.connect();
    const made = Array.from({ length: 30 }, (_, index) => `sub-${index}`);
    for (const code of made) {
      const tags = code.endsWith('7') ? ['seven'] : [];
      await client.call('lazy/tasks/create', { goal: 'g'.repeat(900), code, parent: 'busy', tags });
    }
    await p.lazy('close', 'sub-0', '--yes', '--reason', 'Not needed.');

    expect(await codes('lazy_list')).toEqual(['big', 'busy', ...made.slice(1)]);
    expect(await codes('lazy_list', { parent: 'busy', all: true, limit: 7 })).toEqual(made);
    expect(await codes('lazy_list', { status: 'abandoned' })).toEqual(['sub-0']);
    expect(await codes('lazy_list', { tags: ['#Seven'] })).toEqual(['sub-7', 'sub-17', 'sub-27']);
    expect((await builder.call('lazy_blocked')).items).toMatchObject([
      { code: 'big', blockingItems: 1 },
    ]);
    await expect
      .poll(async () => (await builder.call('lazy_active')).items)
      .toMatchObject([{ code: 'busy', progress: 'Thinking' }]);
  });

  test('show gives an overview in one page, and all of a section in several', async () => {
    const [overview, ...more] = await pages('lazy_show', { task_id: 'big' });
    expect(more).toEqual([]);
    expect(overview).toMatchObject({
      ...{ code: 'big', goal: 'Do big', status: 'blocked' },
      prompt: expect.stringContaining('Section "prompt" has them.'),
      turns: expect.arrayContaining([expect.objectContaining({ content: 'Counted.' })]),
      report: { items: REPORT.sections },
      blockingItems: { count: 1, items: [{ content: 'From one or from zero?' }] },
      commits: { items: [{ subject: 'Count' }] },
    });

    const section = (name: string) => pages('lazy_show', { task_id: 'big', section: name });
    expect((await section('prompt')).map(({ prompt }) => prompt).join('')).toBe(
      (await p.lazy('show', 'big')).prompt,
    );
    const said = (await section('turns')).flatMap(({ items }) => items);
    expect(said.map(({ content }) => content).join('')).toContain(`${LONG_PROMPT.trim()}`);
    expect(await section('gates')).toMatchObject([{ gates: [{ code: 'blocking_item' }] }]);
    expect(await section('report')).toMatchObject([{ report: { sections: REPORT.sections } }]);
    expect((await section('history'))[0].items.at(-1)).toMatchObject({ to: 'blocked' });
    expect(await builder.refusal('lazy_show', { task_id: 'nope' })).toContain('nope');
    expect(await builder.refusal('lazy_show', { task_id: 'big', cursor: 'x' })).toContain('next');
  });

  test("show has a cluster's progress and the end of its journal", async () => {
    await p.lazy('create', '--code', 'group', '--goal', 'G', '--type', 'cluster');
    for (const code of ['now', 'later'])
      await builder.call('lazy_create', { goal: 'G', code, parent: 'group' });
    await builder.call('lazy_defer', { task_id: 'later', reason: 'Not yet.' });
    const entries = ['one', 'two', 'three', 'four', 'five'];
    for (const message of entries)
      await builder.call('lazy_journal', { task_id: 'group', message });
    const bodies = (all: string[]) => all.map((body) => ({ body, actor: 'builder' }));

    expect(await builder.call('lazy_show', { task_id: 'group' })).toMatchObject({
      cluster: { accepted: 0, expected: 1, summary: '0 of 1 accepted · deferred later' },
      journal: { count: 5, items: bodies(entries.slice(1)) },
    });
    const whole = await builder.call('lazy_show', { task_id: 'group', section: 'journal' });
    expect(whole.items).toMatchObject(bodies(entries));
    expect((await builder.call('lazy_list', { parent: 'group' })).items).toMatchObject([
      { code: 'now' },
      { code: 'later', deferred: true },
    ]);
  });

  test("the pages of a diff add up to git's, with the task's variables masked", async () => {
    const all = await pages('lazy_diff', { task_id: 'big' });
    const ofGit = p.git('diff', 'main...lazy/big');

    expect(all.length).toBeGreaterThan(2);
    expect(ofGit).toContain(SECRET);
    expect(all.map(({ patch }) => patch).join('')).toBe(
      `${ofGit.replace(SECRET, '[masked:KEY]')}\n`,
    );
    for (const { patch } of all) expect(patch).toMatch(/\n$/);
  });

  test('a diff narrows to a list, a folder or a region', async () => {
    const diff = (input: object) => builder.call('lazy_diff', { task_id: 'big', ...input });
    expect(await diff({ stat: true })).toMatchObject({
      ...{ fileCount: 3, additions: 9001, next: null },
      files: [{ path: 'blob', additions: null }, { path: 'docs/note' }, { path: 'numbers' }],
    });
    const { regions } = await builder.call('lazy_regions', { task_id: 'big' });
    const ofRegion = await diff({ region: regions[0].id });
    expect(ofRegion).toMatchObject({ fileCount: 1, patch: expect.stringContaining('+key=') });
    expect(await diff({ files: ['./docs/'] })).toEqual(ofRegion);
    expect(await builder.refusal('lazy_diff', { task_id: 'big', files: ['doc'] })).toContain(
      'stat',
    );
  });

  test('a builder reads the open items, the tokens and the limits of the project', async () => {
    expect((await builder.call('lazy_raised_items')).items).toMatchObject([
      { task: 'big', excerpt: 'From one or from zero?' },
    ]);
    expect(await builder.call('lazy_token_stats')).toMatchObject({ scope: null });
    for (const key of ['task', 'task_id']) {
      expect((await builder.call('lazy_token_stats', { [key]: 'big' })).scope.task).toBe('big');
    }
    expect((await builder.call('lazy_usage_limits')).slots.running).toEqual(['busy']);
  });

  test('a value that a person typed into a task is not given out', async () => {
    await p.lazy('create', '--code', 'typed', '--goal', `Use ${SECRET}`, '--prompt', SECRET);
    await p.lazy('comment', 'typed', '-m', SECRET);
    await builder.call('lazy_create', { goal: 'G', code: 'under', parent: 'typed' });
    const answers = await Promise.all([
      builder.call('lazy_status', { task_id: 'typed' }),
      builder.call('lazy_edit', { task_id: 'typed', type: 'fix' }),
      builder.refusal('lazy_create', { goal: 'With no parent' }),
      pages('lazy_list', {}),
      ...['overview', 'prompt', 'comments'].map((section) =>
        builder.call('lazy_show', { task_id: 'typed', section }),
      ),
    ]);
    for (const text of answers.map((answer) => JSON.stringify(answer))) {
      expect(text).toContain('[masked:KEY]');
      expect(text).not.toContain(SECRET);
    }
  });

  test("nor is one task's own value, by a search, a journal or a conversation", async () => {
    const value = 'staple  battery horse zebra';
    await p.lazy('create', '--code', 'keyed', '--goal', 'G', '--prompt', `Unlock with ${value}.`);
    await p.run(['env', 'set', 'keyed', 'PHRASE'], { input: value });
    await builder.call('lazy_journal', { task_id: 'keyed', message: `Unlock with ${value}.` });
    const file = join(p.box.folder, '0b0b0b0b-1111-4222-8333-444444444444.jsonl');
    // The title is cut inside one of these.
    const content = `Unlock with ${`${SECRET} `.repeat(20)}or ${value}.`;
    const row = { type: 'user', uuid: 'u', timestamp: '2026-01-01T00:00:00Z', cwd: p.root };
    writeFiles('/', { [file]: `${JSON.stringify({ ...row, message: { content } })}\n` });
    await p.lazy('import-conversation', file);

    const search = (query: string) => builder.call('lazy_search', { query });
    const answers = [
      await search('unlock'),
      await builder.call('lazy_journal', { task_id: 'keyed' }),
      await builder.call('lazy_conversations'),
      await builder.call('lazy_conversation_read', { conversation_id: 1 }),
    ];
    expect(answers[0].items).toHaveLength(3);
    for (const text of answers.map((answer) => JSON.stringify(answer))) {
      expect(text).toContain('[masked:');
      expect(text).not.toMatch(/staple|zebra|a-made/);
    }
    expect((await search('zebra')).items).toEqual([]);
    expect(await p.text('search', 'zebra')).toContain('keyed');
  });
});

describe('writing', () => {
  test("a builder's comments reach the agent under its name, and a moved diff is refused", async () => {
    const { next: cursor } = await builder.call('lazy_diff', { task_id: 'big' });
    await builder.call('lazy_comment', { task_id: 'big', message: 'Keep it short.' });
    const onLine = { task_id: 'big', message: 'Why two?', file: 'numbers' };
    expect(await builder.refusal('lazy_comment', onLine)).toContain('both file and line');
    await builder.call('lazy_comment', { ...onLine, line: 2 });
    expect(await p.text('threads', 'big')).toMatch(/builder, [^]*Why two\?/);

    await p.lazy('unblock', 'big', '-m', 'Go on.');
    const prompt = p.prompt(await p.settled('big'), 2);
    expect(prompt).toContain('From the builder:\n\n> Keep it short.');
    expect(prompt).toContain('> Why two?');
    expect(await builder.refusal('lazy_diff', { task_id: 'big', cursor })).toContain('Start again');
    expect(await builder.call('lazy_diff', { task_id: 'big', turn: 2, stat: true })).toMatchObject({
      files: [{ path: 'more' }],
    });
  });

  test("an agent's writes are its own, and it does not read a review that is still unsent", async () => {
    await p.lazy('comment', 'big', '--file', 'numbers', '--line', '3', '-m', 'Half a thought');
    const reply = (await p.work('lead')).turns[1].content;
    expect(reply).toContain('lead is not a direct subtask of yours');
    expect(reply).toContain('Why two?');
    expect(reply).not.toContain('Half a thought');

    expect(await p.lazy('artifact', 'list', 'helper')).toMatchObject([
      { name: 'data', actor: 'agent', actorName: 'agent of lead' },
    ]);
    await p.lazy('start', 'helper');
    expect(p.prompt(await p.settled('helper'), 1)).toContain(
      'From the agent of lead:\n\n> Use tabs.',
    );
    expect(await p.text('messages')).toMatch(/From the agent of lead: Disk is full[^]*Free some/);
  });

  test('a repeated message is filed once, and a flood is refused until some are read', async () => {
    const post = (title: string) =>
      builder.attempt('lazy_message_post', { title, body: 'x'.repeat(3000) });
    expect(await post('Look')).toEqual(await post('Look'));
    for (let count = 2; count <= 10; count++)
      expect((await post(`Look ${count}`)).isError).toBe(false);
    expect((await post('More')).text).toContain('10 messages of yours are still unread');

    const items = (await pages('lazy_messages', {})).flatMap(({ items }) => items);
    expect(items.filter(({ code }) => code === 'builder_message')).toHaveLength(10);
    expect(items[0]).toMatchObject({ title: 'From the builder: Look 10', task: null });
    await p.lazy('messages', 'read');
    expect((await post('More')).isError).toBe(false);
  });

  test('tags go on and come off', async () => {
    const tags = async (tool: string, ...tags: string[]) =>
      (await builder.call(tool, { task_id: 'big', tags })).tags;
    expect(await tags('lazy_tag', '#Math', 'slow')).toEqual(['math', 'slow']);
    expect(await tags('lazy_untag', 'slow')).toEqual(['math']);
    expect((await p.lazy('show', 'big')).tags).toEqual(['math']);
    expect(await builder.refusal('lazy_tag', { task_id: 'big', tags: ['a b'] })).toContain(
      'not a tag',
    );
  });

  test('a builder keeps and reads texts, sees images, and cannot name a file of the host', async () => {
    const plan = { task_id: 'big', name: 'plan.md' };
    expect(
      await builder.call('lazy_artifact_add', { ...plan, content: LONG_PROMPT }),
    ).toMatchObject({
      actor: 'builder',
    });
    const read = await pages('lazy_artifact_get', { task_id: 'big', artifact: 'plan.md' });
    expect(read.map(({ text }) => text).join('')).toBe(LONG_PROMPT);

    const path = join(p.box.folder, 'dot.png');
    writeFiles('/', { [path]: PNG });
    expect(await builder.refusal('lazy_artifact_add', { ...plan, path })).toContain('Give content');
    await p.lazy('artifact', 'add', 'big', path);
    const { content } = await builder.client.callTool({
      name: 'lazy_artifact_get',
      arguments: { task_id: 'big', artifact: 'dot.png' },
    });
    expect(content).toContainEqual({
      type: 'image',
      mimeType: 'image/png',
      data: PNG.toString('base64'),
    });
    expect((await builder.call('lazy_artifact_list', { task_id: 'big' })).artifacts).toHaveLength(
      2,
    );
  });
});
