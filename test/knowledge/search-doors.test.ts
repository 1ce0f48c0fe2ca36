import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import type { SearchHit } from '../../shared/protocol/search';
import { Refusal } from '../../shared/refusal';
import { SEARCH_SYNTAX } from '../../shared/search-syntax';
import { mcpClient } from '../support/mcp-client';
import { isRunning, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox-folder';
import { suiteProject } from '../support/suite-project';
import { anyTyping } from './search-queries';

const p = suiteProject({
  agent: `echo "$turn" >> "file-$LAZY_TASK"
    commit 'Cache the walrus\\n\\nIts tusks were fetched twice.'
    lazy-agent call lazy_search '{"query": "narwhal"}' > "$HOME/found"
    echo "\\033[31mTaught\\033[0m the pelican to 重新连接."`,
});

const search = (...args: string[]): Promise<SearchHit[]> => p.lazy('search', ...args);

beforeAll(async () => {
  await p.work('sea', '--prompt', 'Mind the narwhal.');
});

test('prints hits as text and as JSON', async () => {
  expect(await search('NARWHAL', 'in:prompts')).toEqual([
    {
      ...{ kind: 'prompt', task: 'sea', goal: 'Do sea', status: 'blocked', version: 1 },
      excerpt: 'Mind the narwhal.',
      highlights: [{ start: 9, end: 16 }],
      at: expect.stringMatching(/^\d{4}-/),
    },
  ]);
  expect(await p.text('search', '连接')).toMatch(
    /^sea {2}turn 1 {2}\(blocked, .*\)\n {2}Taught the pelican to 重新连接\.\n$/,
  );
  expect(await p.text('search', 'pelcian')).toBe(
    'Nothing found. --fuzzy allows for typing mistakes.\n',
  );
  expect(await search('pelcian', '--fuzzy')).toMatchObject([{ kind: 'turn', turn: 1 }]);
  expect(await p.text('search', 'the', '--limit', '1')).toContain('There are more hits.');
});

test('marks the place of a mistake', async () => {
  const { code, stderr } = await p.run(['search', '连接 AND (retry OR']);

  expect(code).toBe(1);
  expect(stderr.split('\n').slice(0, 3)).toEqual([
    'error: OR has nothing to look for after it.',
    '  连接 AND (retry OR',
    '                  ^^',
  ]);
  expect(await p.refusal('search', 'a status:blokced')).toMatchObject({
    code: 'invalid_query',
    remedy: { next: expect.stringContaining('status:blocked?'), place: { start: 2, end: 16 } },
  });
});

test('the help and the tool show the reference, whose every example runs', async () => {
  const help = await p.text('search', '--help');
  const { tools } = await (await mcpClient(p)).client.listTools();
  const client = await p.connect();

  for (const { example } of SEARCH_SYNTAX) {
    expect(help).toContain(example);
    expect(tools.find(({ name }) => name === 'lazy_search')?.description).toContain(example);
    expect(await client.call('lazy/search/query', { query: example })).toHaveProperty('items');
  }
});

test('an agent and a builder search, a page at a time', async () => {
  const builder = await mcpClient(p);
  const all = await search('the');
  const first = await builder.call('lazy_search', { query: 'the', limit: 2 });
  const second = await builder.call('lazy_search', { query: 'the', cursor: first.next });

  expect(first.items).toHaveLength(2);
  expect([...first.items, ...second.items]).toEqual(
    all.map((hit) => ({ ...hit, highlights: undefined })),
  );
  expect(second.next).toBeNull();
  expect(await builder.refusal('lazy_search', { query: 'a )' })).toContain('a )\n  ^\n');
  const found = textOf(p.homeFile(await p.lazy('show', 'sea'), 'found'));
  expect(found).toContain('Mind the narwhal.');
});

test("a model finds no variable's value, and an agent nothing that can still be taken back", async () => {
  await p.work('keyed', '--prompt', 'Sign with made-up-secret.');
  await p.run(['env', 'set', 'keyed', 'KEY'], { input: 'made-up-secret' });
  await p.lazy('comment', 'keyed', '--file', 'file-keyed', '--line', '1', '-m', 'A queued narwhal');
  const builder = await mcpClient(p);
  const found = async (query: string) => (await builder.call('lazy_search', { query })).items;

  expect(await found('in:prompts "sign with"')).toMatchObject([
    { excerpt: 'Sign with [masked:KEY].' },
  ]);
  expect(await found('made-up-s')).toEqual([]);
  expect(await search('made-up-s in:prompts')).toHaveLength(1);

  expect(await found('queued narwhal')).toHaveLength(1);
  const seen = textOf(p.homeFile(await p.work('curious'), 'found'));
  expect(seen).toContain('Mind the narwhal.');
  expect(seen).not.toContain('queued narwhal');
});

test("finds an agent's commits, a person's and the accept, but not the target's", async () => {
  const { worktree } = await p.work('land');
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: worktree, env: p.env, encoding: 'utf8' }).trim();
  const byAgent = git('rev-parse', 'HEAD');
  p.git('commit', '--allow-empty', '--message', 'Upstream walrus');
  await p.lazy('sync', 'land');
  writeFiles(worktree, { mine: 'mine\n' });
  git('add', 'mine');
  git('commit', '--message', 'Feed the walrus by hand');
  const byHand = git('rev-parse', 'HEAD');
  await p.lazy('accept', 'land', '--yes', '--reason', 'The walrus is content.');

  const commits = await search('walrus in:commits task:land');

  expect(commits.map(({ commit }) => commit).sort()).toEqual(
    [byAgent, byHand, p.git('rev-parse', 'main').trim()].sort(),
  );
  expect(await search('tusks task:land')).toMatchObject([{ commit: byAgent, turn: 1 }]);
  expect(await search(byHand.slice(0, 12), 'in:commits')).toMatchObject([{ commit: byHand }]);
  expect(await search('walrus in:comments')).toMatchObject([{ excerpt: 'The walrus is content.' }]);
});

test('no query crashes or hangs the daemon', async () => {
  const client = await p.connect();
  const { pid } = await client.call('lazy/daemon/status', {});
  const outcomes = new Set<string>();

  const property = fc.asyncProperty(anyTyping, fc.boolean(), async (query, fuzzy) => {
    try {
      const { items } = await client.call('lazy/search/query', { query, fuzzy });
      outcomes.add(items.length > 0 ? 'hits' : 'nothing');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcomes.add(error.code);
      if (error.code === 'query_too_long') return;
      expect(error.code).toBe('invalid_query');
      const { text, start, end } = error.remedy.place!;
      expect([0, start, end, text.length].toSorted((a, b) => a - b)).toEqual([
        0,
        start,
        end,
        text.length,
      ]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });

  expect([...outcomes].sort()).toEqual(['hits', 'invalid_query', 'nothing', 'query_too_long']);
  expect(await client.call('lazy/daemon/status', {})).toMatchObject({ pid });
});

test.each(['stops', 'is killed'])('no search process outlives a daemon that %s', async (how) => {
  await search('narwhal');
  const { pid } = await p.lazy('daemon', 'status');
  const children = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((words) => Number(words[1]) === pid && words.at(-1)?.endsWith('daemon-searcher.mjs'))
    .map(([child]) => Number(child));
  expect(children).not.toEqual([]);

  await (how === 'stops' ? p.lazy('daemon', 'stop') : p.killDaemon(pid));

  await expect.poll(() => children.filter(isRunning)).toEqual([]);
});
