import { expect, test } from 'vitest';
import type { Utterance } from '../../server/agents/interactive';
import type { NewConversation } from '../../server/store/conversation-table';
import { MIGRATIONS } from '../../server/store/migrate';
import { openSqlite } from '../../server/store/sqlite';
import { DRIVER, openStore, PERSON } from '../support/store';

function withoutTask(kind: NewConversation['kind'], session = 's'): NewConversation {
  const agent = { agent: 'a', harness: 'claude-code', model: null, effort: null };
  const setting = { ...agent, since: 0, session, host: null, commitBefore: null };
  return { task: null, kind, actor: PERSON, setting };
}

function said(...texts: string[]) {
  const messages = texts.map((text, at): Utterance => ({ role: at % 2 ? 'agent' : 'human', text }));
  return { title: texts[0] ?? null, messages, usage: null };
}

test('messages that were one JSON value become rows, in order', () => {
  const old = openStore(undefined, MIGRATIONS.slice(0, 23));
  old.close();
  const { messages } = said('Why "so"?', '因为\nit is');
  const connection = openSqlite(DRIVER, old.path, 0);
  const insert = connection.prepare(
    `INSERT INTO conversations (kind, actor, setting, title, messages, started_at, ended_at)
      VALUES ('pair', '{"kind":"human"}', '{}', ?, ?, 1, 2)`,
  );
  insert.run('Why', JSON.stringify(messages));
  insert.run(null, null);
  connection.close();

  const { conversations } = openStore(old.path);
  expect(conversations.kept(null, 9)).toMatchObject([{ id: 1, grewAt: 2, messageCount: 2 }]);
  expect(conversations.messagesOf(1)).toEqual(messages);
});

test('a capture writes only what changed, and announces only that', () => {
  const store = openStore();
  const { conversations } = store;
  const { id } = conversations.open(withoutTask('builder'));
  conversations.capture(id, said('a', 'b', 'c'));
  const connection = openSqlite(DRIVER, store.path, 0);
  connection.exec(`CREATE TABLE written (text TEXT);
    CREATE TRIGGER note AFTER INSERT ON conversation_messages BEGIN INSERT INTO written VALUES (new.text); END`);
  const heard: unknown[] = [];
  store.onChange((changes) => heard.push(...changes));

  const mark = conversations.lastGrowth() ?? 0;
  expect(conversations.capture(id, said('a', 'b', 'c'))).toBe(false);
  expect([heard, conversations.countGrownAfter(mark)]).toEqual([[], 0]);

  expect(conversations.capture(id, said('a', 'b', 'C', 'd'))).toBe(true);
  expect(connection.prepare('SELECT text FROM written').pluck().all()).toEqual(['C', 'd']);
  connection.close();
  expect(conversations.messagesOf(id)).toEqual(said('a', 'b', 'C', 'd').messages);
  expect(heard).toEqual([{ area: 'conversation', task: null }]);
  expect(conversations.countGrownAfter(mark)).toBe(1);
});

test("a resumed builder's conversation keeps its messages, and becomes the latest", () => {
  const { conversations } = openStore();
  const [first, second] = ['one', 'two'].map((name) => {
    const opened = conversations.open(withoutTask('builder', name));
    conversations.keep(opened.id, name, said(name).messages, null);
    return opened;
  });
  const imported = conversations.open(withoutTask('imported'));
  conversations.capture(imported.id, { ...said('long ago'), at: 5 });
  if (first === undefined) throw new Error('Nothing was opened.');
  expect(conversations.latestBuilder()?.id).toBe(second?.id);

  conversations.reopen(first.id, first.setting);
  expect(conversations.openWithoutTask('builder')).toMatchObject([{ id: 1, messageCount: 1 }]);
  expect(conversations.openWithoutTask('pair')).toEqual([]);
  conversations.capture(first.id, said('one', 'more'));
  expect(conversations.latestBuilder()?.id).toBe(first.id);
  expect(conversations.ofSession('two')?.id).toBe(second?.id);
  expect(conversations.kept(null, 9).map(({ id }) => id)).toEqual([1, 2, 3]);
  expect(conversations.kept(1, 1).map(({ id }) => id)).toEqual([2]);
});
