import { expect, test } from 'vitest';
import { SealingKey } from '../../server/home/sealing-key';
import { MemberCredentials } from '../../server/usage/payers/member-credentials';
import type { MemberId } from '../../shared/ids';
import { temporaryFolder } from '../support/sandbox';
import { openStore } from '../support/store';

function twoMembers() {
  const store = openStore();
  const key = new SealingKey(temporaryFolder(), { env: { LAZY_KEYCHAIN: 'off' } });
  const member = (name: string) => {
    const id = name as MemberId;
    const email = `${name}@example.com`;
    store.members.insert({ id, email, name, role: 'member', createdAt: 0, joinedAt: 0 });
    return { id, own: new MemberCredentials(store, key, id) };
  };
  return { store, ada: member('ada'), bo: member('bo') };
}

test('a sealed credential opens only for its member, under its name, and unchanged', async () => {
  const { store, ada, bo } = twoMembers();
  // At once, so that both find that there is no key yet.
  await Promise.all([ada.own.connect('anthropic', 'one'), bo.own.connect('openai', 'two')]);
  expect((await ada.own.require('anthropic', 'p')).secret).toBe('one');
  expect((await bo.own.require('openai', 'p')).secret).toBe('two');

  const row = store.memberCredentials.find(ada.id, 'anthropic')!;
  store.memberCredentials.put({ ...row, member: bo.id });
  store.memberCredentials.put({ ...row, name: 'openai' });
  store.memberCredentials.put({ ...row, sealed: row.sealed.slice(0, -4) });
  for (const [{ own }, name] of [
    [bo, 'anthropic'],
    [ada, 'openai'],
    [ada, 'anthropic'],
  ] as const) {
    await expect(own.require(name, 'p')).rejects.toThrow('can no longer be read');
  }
});

test("a removed member's credentials are deleted, also one that was being connected", async () => {
  const { store, ada, bo } = twoMembers();
  await ada.own.connect('anthropic', 'one');
  await bo.own.connect('anthropic', 'two');
  const late = bo.own.connect('openai', 'three');
  store.members.remove(bo.id, 1);
  await expect(late).rejects.toThrow('has been removed');
  expect(store.memberCredentials.list(bo.id)).toEqual([]);
  expect(store.memberCredentials.list(ada.id)).toHaveLength(1);
});
