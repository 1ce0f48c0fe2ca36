import { expect, test } from 'vitest';
import { clipped, inParts, PAGE_BYTES, pageOf, startOf } from '../../server/api/mcp/paging';

/** The fields around a page's items. */
const FRAME = 300;
const bytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

async function allPages<Page extends { next: string | null }>(
  read: (cursor: string | undefined) => Page | Promise<Page>,
) {
  const pages = [await read(undefined)];
  for (let next; (next = pages.at(-1)!.next) !== null;) pages.push(await read(next));
  for (const page of pages) expect(bytes(page)).toBeLessThan(PAGE_BYTES + FRAME);
  return pages;
}

test.each([
  ['plain', 'word '.repeat(20_000)],
  ['escaped', '"\\\u0001\n'.repeat(9000)],
  ['wide', `a${'😀'.repeat(20_000)}`],
])('an item of %s text that is longer than a page comes whole, in parts', async (_name, long) => {
  const items = [{ id: 1, body: 'short' }, { id: 2, body: long, tail: ['x', long] }, { id: 3 }];
  const pages = await allPages((cursor) => pageOf(() => ({ items }), cursor));

  const parts = pages.slice(1, -1).flatMap((page) => page.items) as Partial<(typeof items)[1]>[];
  expect(pages.at(0)!.items).toEqual([items[0]]);
  expect(parts.map(({ body }) => body ?? '').join('')).toBe(long);
  expect(parts.flatMap(({ tail }) => tail ?? []).join('')).toBe(`x${long}`);
  expect(JSON.stringify(parts)).not.toMatch(/\\ud[89a-f]/);
  expect(pages.at(-1)).toEqual({ items: [items[2]], next: null });
});

test("each item of a source's own pages comes once, in order", async () => {
  const all = Array.from({ length: 250 }, (_, id) => ({ id, body: 'x'.repeat(400) }));
  const source = (cursor = '0') => {
    const end = Number(cursor) + 100;
    return { items: all.slice(end - 100, end), next: end < all.length ? String(end) : null };
  };
  const pages = await allPages((cursor) => pageOf(source, cursor));

  expect(pages.flatMap(({ items }) => items)).toEqual(all);
  expect(pages[0]!.more).toContain(`"cursor": "${pages[0]!.next}"`);
});

test('an object that fits is unchanged, and one of many small values loses none', async () => {
  const small = { a: '', b: null, c: [], d: {}, e: [{ f: 0, g: false }] };
  expect(inParts(small, undefined)).toEqual({ ...small, next: null });

  const queue = Array.from({ length: 9000 }, (_, position) => position);
  const pages = await allPages((cursor) => inParts({ queue }, cursor));
  expect(pages.flatMap((page) => (page as { queue?: number[] }).queue)).toEqual(queue);
});

test('a clipped text says how much is missing and where it is', () => {
  expect(clipped('abcdef', 6, 'There.')).toBe('abcdef');
  expect(clipped('abcdef', 4, 'There.')).toBe('abcd\n[2 more characters. There.]');
  expect(startOf('😀😀', 5)).toBe('😀');
});
