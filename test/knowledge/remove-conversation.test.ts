import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ProjectLayout } from '../../server/home/layout';
import { removeConversation } from '../../server/knowledge/conversations/remove';
import type { ProjectId } from '../../shared/ids';
import { temporaryFolder, writeFiles } from '../support/sandbox';
import { openStore, PERSON } from '../support/store';

test("a builder's conversation is removed with its session, and not while it is open", async () => {
  const store = openStore();
  const layout = new ProjectLayout(temporaryFolder(), 'p' as ProjectId);
  const { conversations } = store;
  const agent = { agent: 'a', harness: 'claude-code', model: null, effort: null };
  const setting = { ...agent, since: 0, session: 's', host: null, commitBefore: null };
  const { id } = conversations.open({ task: null, kind: 'builder', actor: PERSON, setting });
  conversations.capture(id, {
    title: 'Hi',
    messages: [{ role: 'human', text: 'Hi' }],
    usage: null,
  });
  writeFiles(layout.builderFolder(id), { 'home/session.jsonl': 'Hi' });

  await expect(removeConversation({ store, layout }, { id })).rejects.toMatchObject({
    code: 'conversation_open',
  });
  expect(existsSync(layout.builderFolder(id))).toBe(true);

  conversations.end(id);
  await removeConversation({ store, layout }, { id });
  expect(existsSync(layout.builderFolder(id))).toBe(false);
  expect(conversations.messagesOf(id)).toEqual([]);
  expect(conversations.latestBuilder()).toBeNull();
});
