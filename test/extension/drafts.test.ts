import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Draft, DraftStore } from '../../extension/drafts/draft-store';
import { ownWords, reconcile } from '../../extension/drafts/reconcile';
import { sandbox } from '../support/sandbox';

const DRAFT: Draft = {
  ...{ id: 'one', key: 'k', kind: 'note', data: null, title: 'T', submitLabel: 'Send', hint: '' },
  ...{ project: null, box: null, initial: '', text: 'Mine', synced: '', savedAt: 0 },
};

test.each([
  ['only this side changed', 'ab', 'a', 'a', 'ab'],
  ['only the other side changed', 'a', 'a', 'ab', 'ab'],
  ['it was sent from elsewhere', 'a', 'a', '', 'seed'],
  ['it was sent from elsewhere, and typed on here', 'ab', 'a', '', 'ab'],
  ['nothing was typed here', 'seed', '', 'theirs', 'theirs'],
  ['both changed', 'mine', 'a', 'theirs', 'mine\n\ntheirs'],
])('a draft and its box agree when %s', (_name, text, synced, remote, expected) => {
  expect(reconcile({ initial: 'seed', text, synced }, remote)).toBe(expected);
});

test('words that the other side has not seen are never dropped', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' '), maxLength: 3 });
  fc.assert(
    fc.property(fc.record({ initial: text, text, synced: text }), text, (draft, remote) => {
      const merged = reconcile(draft, remote);
      if (ownWords(draft) !== draft.synced) expect(merged).toContain(ownWords(draft).trim());
      if (remote !== draft.synced) expect(merged).toContain(remote);
    }),
    { numRuns: 2000 },
  );
});

test('another window reads the same draft, whose time rises with each rewording', () => {
  const folder = join(sandbox().folder, 'drafts');
  const [store, other] = [new DraftStore(folder), new DraftStore(folder)];
  expect(other.all()).toEqual([]);
  const future = Date.now() + 1e9;
  store.put({ ...DRAFT, savedAt: future });
  store.update('one', { text: 'Mine too' });
  store.update('one', { synced: 'Mine too' });
  expect(other.all()).toMatchObject([{ text: 'Mine too', savedAt: future + 1 }]);

  other.remove('one');
  store.update('one', { text: 'Late' });
  expect(store.all()).toEqual([]);
});

test('an attachment never replaces another, leaves its folder or passes the limit', () => {
  const store = new DraftStore(sandbox().folder);
  store.put(DRAFT);
  const names = ['image.png', 'image.png', '../../image.png', '..'].map((name, index) =>
    store.attach('one', name, Buffer.from([index])),
  );
  expect(names).toEqual(['image.png', 'image-2.png', 'image-3.png', 'file']);
  expect([...store.readAttachment('one', 'image.png')]).toEqual([0]);
  expect(() => store.attach('one', 'big', Buffer.alloc(10 * 2 ** 20 + 1))).toThrow(/10 MiB/);
});
