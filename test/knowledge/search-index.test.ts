import { describe, expect, test } from 'vitest';
import { MATCHES_RANKED_TOGETHER } from '../../server/knowledge/search/run-query';
import type { Store } from '../../server/store/store';
import { LIMITS } from '../../shared/limits';
import { HIT_KINDS } from '../../shared/search-syntax';
import { addTask, inFormat, openStore, PERSON } from '../support/store';
import { addTurn, marked, searchOf } from './search-store';

const BEFORE_SEARCH = 26;
const SQUASH = 'f00d'.repeat(10);
const SETTING = {
  ...{ agent: 'a', harness: 'claude-code', model: null, effort: null },
  ...{ since: 0, session: null, host: null, commitBefore: null },
};

/** Says "zebra" once in every place where something can be said. */
function sayEverywhere(store: Store) {
  const { id } = addTask(store, 'zoo');
  const say = (where: string) => `The zebra ${where}`;
  store.prompts.add(id, { goal: 'Do zoo', prompt: say('first prompt') }, PERSON);
  store.prompts.add(id, { goal: say('goal'), prompt: say('second prompt') }, PERSON);
  store.tasks.update(id, { goal: say('goal') });
  addTurn(store, id, 1, { prompt: say('request'), reply: say('reply') });
  const sections = [{ kind: 'commentary' as const, body: say('report') }];
  store.reports.put(id, { turn: 1, sections, groups: [], steps: [], screenshots: [] }, PERSON);
  const thread = store.threads.open(id, { lines: null, prose: null });
  const comment = { thread, task: id, intent: 'comment', actor: PERSON } as const;
  const message = store.threads.add({ ...comment, body: say('thread') });
  store.notes.add(id, say('note'), PERSON);
  store.feedback.queue(id, say('feedback'), PERSON);
  const proposal = { proposedCode: null, proposedPrompt: null, options: ['Stripes'] };
  const item = { task: id, turn: 1, blocking: false, content: say('raised'), ...proposal };
  const raised = store.raised.find(store.raised.add(item, PERSON))!;
  store.raised.addComment(raised, say('remark'), PERSON);
  const entry = store.journal.add(id, say('journal'), PERSON).id;
  store.memories.save({ name: 'herd', description: 'Animals', body: say('memory'), actor: PERSON });
  const talk = { task: null, kind: 'builder', actor: PERSON, setting: SETTING } as const;
  const conversation = store.conversations.open(talk).id;
  const said = ['Hello', say('conversation')].map((text) => ({ role: 'human' as const, text }));
  store.conversations.keep(conversation, 'Hello', said, null);
  const intent = { task: id, head: 'c', fromStatus: 'blocked', actor: PERSON } as const;
  const accept = store.accepts.insert({ ...intent, reason: say('accept'), message: say('squash') });
  store.accepts.setSquash(accept, 'c', SQUASH);
  store.accepts.settle(accept, 'landed');
  store.tasks.transition(id, 'abandoned', { actor: PERSON, reason: say('rejection') });
  return { id, thread, message, raised, entry, conversation };
}

describe('what is found', () => {
  test.each([
    ['as it is written', (store: Store) => store],
    ['in a store from before search', (store: Store) => openStore(inFormat(store, BEFORE_SEARCH))],
  ])('every kind of text, with its address, %s', (_, kept) => {
    const first = openStore();
    const { thread, raised, entry, conversation } = sayEverywhere(first);
    const hits = searchOf(kept(first))('ZEBRA');

    const byPlace = hits.map((hit) => [/zebra (\w+)/.exec(hit.excerpt)![1], hit] as const);
    expect(Object.fromEntries(byPlace)).toMatchObject({
      goal: { kind: 'task', task: 'zoo', status: 'abandoned' },
      first: { kind: 'prompt', version: 1 },
      second: { kind: 'prompt', version: 2 },
      request: { kind: 'turn', turn: 1 },
      reply: { kind: 'turn', turn: 1 },
      report: { kind: 'turn', turn: 1 },
      thread: { kind: 'comment', thread },
      note: { kind: 'comment' },
      feedback: { kind: 'comment' },
      accept: { kind: 'comment' },
      rejection: { kind: 'comment' },
      squash: { kind: 'commit', commit: SQUASH },
      raised: { kind: 'raised', raised: raised.id },
      remark: { kind: 'raised', raised: raised.id },
      journal: { kind: 'journal', entry },
      memory: { kind: 'memory', memory: 'herd', task: null, goal: null, status: null },
      conversation: { kind: 'conversation', conversation, position: 1, task: null },
    });
    expect(hits).toHaveLength(17);
    expect(new Set(hits.map(({ kind }) => kind))).toEqual(new Set(HIT_KINDS));
  });

  test('a text as it is now, and not what was withdrawn, removed or rolled back', () => {
    const store = openStore();
    const { id, message, raised, conversation } = sayEverywhere(store);
    const search = searchOf(store);
    const kinds = (query: string) => search(query).map(({ kind }) => kind);

    store.threads.reword(message, 'A quagga', PERSON);
    expect([kinds('"zebra thread"'), kinds('quagga')]).toEqual([[], ['comment']]);
    store.threads.withdraw(message, PERSON);
    store.memories.remove('herd');
    store.feedback.markDelivered(store.feedback.queued(id), 2);
    expect(kinds('quagga OR herd OR "zebra feedback"')).toEqual([]);

    store.conversations.keep(conversation, 'Hello', [{ role: 'human', text: 'An okapi' }], null);
    const decision = { kind: 'respond', goal: null, code: null, actor: PERSON, at: 1 } as const;
    store.raised.decide(raised, { ...decision, text: 'An okapi' });
    store.tasks.update(id, { goal: 'An okapi' });
    expect(kinds('okapi').sort()).toEqual(['conversation', 'raised', 'task']);
    expect(kinds('"zebra conversation"')).toEqual([]);
    expect(search('"zebra goal"')).toMatchObject([{ kind: 'prompt', version: 2 }]);

    const giveUp = () => {
      store.notes.add(id, 'A unicorn', PERSON);
      throw new Error('No.');
    };
    expect(() => store.transaction(giveUp)).toThrow('No.');
    expect(kinds('unicorn')).toEqual([]);
  });

  test('the messages of a conversation that grows, exactly as they were said', () => {
    const store = openStore();
    const { id } = store.conversations.open({
      task: null,
      kind: 'builder',
      actor: PERSON,
      setting: SETTING,
    });
    const said = ['null', '"\\ \0 😀', '[1]', 'An okapi'].map((text) => ({
      role: 'human' as const,
      text,
    }));

    for (const count of [2, 4]) store.conversations.keep(id, 'Odd', said.slice(0, count), null);

    expect(store.conversations.messagesOf(id)).toEqual(said);
    expect(searchOf(store)('okapi')).toMatchObject([{ conversation: id, position: 3 }]);
  });

  test('by a model, no decision that can still be undone, and no value in a goal', () => {
    const store = openStore();
    const { id } = addTask(store, 'open');
    store.tasks.update(id, { goal: 'Use made-up-secret' });
    const proposal = { proposedCode: null, proposedPrompt: null, options: [] };
    const item = { task: id, turn: 1, blocking: false, content: 'Which animal?', ...proposal };
    const decision = { kind: 'respond', goal: null, code: null, actor: PERSON, at: 1 } as const;
    store.raised.decide(store.raised.find(store.raised.add(item, PERSON))!, {
      ...decision,
      text: 'An okapi',
    });
    const search = searchOf(store, {
      values: { project: [['KEY', 'made-up-secret']], tasks: new Map() },
      queuedComments: true,
    });

    expect(search('animal')).toMatchObject([
      { excerpt: 'Which animal?', goal: 'Use [masked:KEY]' },
    ]);
    expect(search('okapi OR goal:made-up')).toEqual([]);
    store.tasks.transition(id, 'abandoned', { actor: PERSON });
    expect(search('okapi')).toMatchObject([{ excerpt: 'Which animal? An okapi' }]);
  });

  test('the end of the longest text', () => {
    const store = openStore();
    const body = `${'lorem ipsum '.repeat(LIMITS.text / 12 - 1)}finale`;
    store.notes.add(addTask(store, 'long').id, body, PERSON);

    const search = searchOf(store);
    const [hit] = search('finale');

    expect(hit.excerpt).toMatch(/^…(lorem |ipsum ){20,34}finale$/);
    expect(marked(hit)).toEqual(['finale']);
    expect(['fi', 'finally'].map((query) => search(query).length)).toEqual([1, 0]);
  });
});

function notes(...bodies: string[]) {
  const store = openStore();
  const { id } = addTask(store, 'n');
  store.transaction(() => bodies.forEach((body) => store.notes.add(id, body, PERSON)));
  return searchOf(store);
}

test('finds parts of words, punctuation, short terms and any script, in any case', () => {
  const search = notes(
    'Call getUserById(id) in src/api_v2.ts, or std::vec, if a->b != "c".',
    '接続が切れたら再試行する。数据库迁移失败',
    'ÉCOLE Привет ΟΔΟΣ 😀!',
    'after\0wards, a rate\n   limit',
  );
  const expected = {
    userby: 'UserBy',
    'ById(id)': 'ById(id)',
    '(_v2.ts)': '_v2.ts',
    'std::vec': 'std::vec',
    '->': '->',
    '"!= \\"c\\""': '!= "c"',
    再試行: '再試行',
    迁移: '迁移',
    败: '败',
    école: 'ÉCOLE',
    пРИ: 'При',
    ос: undefined,
    ος: 'ΟΣ',
    '😀': '😀',
    wards: 'wards',
    '"RATE limit"': 'rate limit',
    '"limit rate"': undefined,
    'a.b': undefined,
  };

  const found = Object.keys(expected).map((query) => [query, search(query).flatMap(marked)[0]]);

  expect(Object.fromEntries(found)).toStrictEqual(expected);
});

test('--fuzzy allows a slip in a short word and two in a long one, but not in a phrase', () => {
  const search = notes('Retry the authenticateUser call', 'A retyr, as typed', 'An interest');
  const fuzzy = (query: string) => search(query, { fuzzy: true }).flatMap(marked);

  expect(fuzzy('retyr')).toEqual(['retyr', 'Retry']);
  for (const typo of ['rerty', 'etry', 'rretry', 'ratry', 'ertry']) {
    expect(fuzzy(`${typo} call`).join()).toMatch(/etry,call$/);
  }
  expect(fuzzy('autentcate')).toEqual(['authenticate']);
  expect(fuzzy('usre')).toEqual(['User']);
  expect(['rarty', 'test', 'teh', '"rerty"'].flatMap(fuzzy)).toEqual([]);
  expect(fuzzy('authenticate NOT rerty')).toEqual(['authenticate']);
  expect(search('rerty')).toEqual([]);
});

test('ranks whole words, short texts and terms that stand together first', () => {
  const filler = 'and so on '.repeat(100);
  const order = (query: string, ...bodies: string[]) =>
    notes(...bodies.map((body, rank) => `${rank} ${body}`))(query).map((hit) => hit.excerpt[0]);

  expect(
    order('port', 'port port', 'the port', `port ${filler}`, `export ${filler}`).join(''),
  ).toBe('0123');
  expect(order('red fox', `red fox ${filler}`, `red ${filler} fox`)).toEqual(['0', '1']);
  expect(order('red OR fox', 'red fox', 'fox fox fox')).toEqual(['0', '1']);
});

test('the excerpt is the stretch with the most terms, as one harmless line', () => {
  const [hit] = notes(
    `red ${'filler '.repeat(99)}\x1b[2J\u202ea\n\nred\tfox ${'tail '.repeat(99)}`,
  )('red fox');

  expect(hit.excerpt).toMatch(/^…(filler )+a red fox( tail)+…$/);
  expect(marked(hit)).toEqual(['red', 'fox']);
});

test('a short word is marked inside another only when nothing else can be', () => {
  const search = notes('A tax rate can leave half a cent');

  expect(search('half a cent').flatMap(marked)).toEqual(['A', 'half', 'a', 'cent']);
  expect(search('ax').flatMap(marked)).toEqual(['ax']);
});

test("a commit's excerpt has its id only when that is what was found", () => {
  const store = openStore();
  sayEverywhere(store);
  const excerpts = (query: string) =>
    searchOf(store)(`in:commits ${query}`).map(({ excerpt }) => excerpt);

  for (const query of ['', 'squash', 'squash d'])
    expect(excerpts(query)).toEqual(['The zebra squash']);
  expect(excerpts('squash f00df00')).toEqual([`The zebra squash ${SQUASH}`]);
});

test('pages give each hit once, across batches, and an old task comes before new turns', () => {
  const store = openStore();
  const { id } = addTask(store, 'common');
  const turns = 2 * MATCHES_RANKED_TOGETHER + 7;
  store.transaction(() => {
    for (let turn = 1; turn <= turns; turn++) addTurn(store, id, turn, { reply: 'common' });
  });
  const search = searchOf(store);

  const hits = search('common');

  expect(hits[0].kind).toBe('task');
  expect(new Set(hits.map(({ turn }) => turn)).size).toBe(turns + 1);
  expect(search('common', { limit: 37 })).toEqual(hits);
});

test('filters alone list tasks, by what they have and when they were made', () => {
  const store = openStore();
  sayEverywhere(store);
  const bare = addTask(store, 'bare');
  const child = addTask(store, 'child');
  store.tasks.moveUnder(child.id, { parent: 'bare', target: bare.branch });
  store.tags.add(child.id, ['urgent']);
  const artifact = {
    name: 'a',
    size: 1,
    mediaType: 'text/plain',
    sha256: 'a',
    isAttachment: false,
  };
  store.artifacts.add({ ...artifact, task: bare.id, actor: PERSON });
  const search = searchOf(store);
  const expected = {
    'has:turns has:commits has:comments has:raised has:journal': 'zoo',
    'NOT (has:turns OR has:commits OR has:comments OR has:raised OR has:journal)': 'bare child',
    'has:subtasks has:artifacts': 'bare',
    'has:parent has:tags #Urgent': 'child',
    'STATUS:Ended': 'zoo',
    'status:open goal:"DO b"': 'bare',
    'in:tasks task:O': 'zoo',
    'in:prompts task:O': 'zoo zoo',
    'created:>1h updated:<2999-01-01': 'bare child zoo',
    'created:<1h OR updated:>2999-01-01': '',
  };

  const codes = (query: string) =>
    search(query)
      .map(({ task }) => task)
      .sort()
      .join(' ');

  expect(Object.fromEntries(Object.keys(expected).map((query) => [query, codes(query)]))).toEqual(
    expected,
  );
});
