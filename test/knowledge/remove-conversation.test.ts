import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { ProjectLayout } from '../../server/home/layout';
import { removeConversation } from '../../server/knowledge/conversations/remove';
import { removeFolder } from '../../server/workspace/folder';
import type { ProjectId } from '../../shared/ids';
import { builderId } from '../../shared/owner';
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
  const openBuilders = new Map();
  const clearRoom = vi.fn((number: number) => removeFolder(layout.builderFolder(number)));
  const remove = () => removeConversation({ store, layout, openBuilders, clearRoom }, { id });

  await expect(remove()).rejects.toMatchObject({ code: 'conversation_open' });
  // A resume that is still waiting for its container.
  conversations.end(id);
  openBuilders.set(builderId(id), 'waiting');
  await expect(remove()).rejects.toMatchObject({ code: 'conversation_open' });
  expect(existsSync(layout.builderFolder(id))).toBe(true);
  expect(conversations.messagesOf(id)).toHaveLength(1);

  // A removal that fails on the folder can be repeated.
  openBuilders.clear();
  clearRoom.mockRejectedValueOnce(new Error('Busy'));
  await expect(remove()).rejects.toThrow('Busy');
  await remove();
  expect(existsSync(layout.builderFolder(id))).toBe(false);
  expect(conversations.messagesOf(id)).toEqual([]);
  expect(conversations.latestBuilder()).toBeNull();
  await expect(remove()).rejects.toMatchObject({ code: 'conversation_not_found' });
});
