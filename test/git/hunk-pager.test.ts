import { expect, it } from 'vitest';
import { HunkPager } from '../../server/git/hunk-pager';

const HEAD = 'diff --git a/x b/x\nindex 1..2 100644\n--- a/x\n+++ b/x\n';

/** Every page of a patch that arrives in chunks of `size` bytes. */
function pagesOf(body: string | Buffer, size = 65_536) {
  const patch = Buffer.concat([Buffer.from(HEAD), Buffer.from(body)]);
  const pages = [];
  for (let skip: number | null = 0; skip !== null; skip = pages.at(-1).next) {
    const pager = new HunkPager(skip);
    for (let at = 0; at < patch.length; at += size) pager.write(patch.subarray(at, at + size));
    pages.push(pager.page());
  }
  return pages;
}

it.each([1, 7, 1000])('numbers both sides, in chunks of %i bytes', (size) => {
  const body = '@@ -4,2 +4,2 @@ def f():\n é\n--- x\n+++ y\r\n@@ -9 +8,0 @@\n-z\r\n\\ No newline\n';
  expect(pagesOf(body, size)[0].hunks).toEqual([
    {
      ...{ oldStart: 4, oldLines: 2, newStart: 4, newLines: 2 },
      ...{ heading: 'def f():', continued: false },
      lines: [
        { kind: 'context', oldLine: 4, newLine: 4, text: 'é' },
        { kind: 'removed', oldLine: 5, newLine: null, text: '-- x' },
        { kind: 'added', oldLine: null, newLine: 5, text: '++ y', ending: 'crlf' },
      ],
    },
    {
      ...{ oldStart: 9, oldLines: 1, newStart: 8, newLines: 0, heading: '', continued: false },
      lines: [{ kind: 'removed', oldLine: 9, newLine: null, text: 'z\r', ending: 'none' }],
    },
  ]);
});

it("keeps a missing newline with a page's last line, and begins the next hunk afresh", () => {
  const full = `@@ -0,0 +1,5000 @@\n${'+x\n'.repeat(5000)}\\ No newline\n`;
  expect(pagesOf(full)).toHaveLength(1);
  const [first, second] = pagesOf(`${full}@@ -7 +5007 @@\n y\n`);
  expect(first.hunks).toHaveLength(1);
  expect(first.hunks[0].lines.at(-1)).toMatchObject({ newLine: 5000, ending: 'none' });
  expect(second.hunks).toMatchObject([{ continued: false, lines: [{ oldLine: 7, text: 'y' }] }]);
});

it('cuts a very long line between characters, and ends a page early when lines are long', () => {
  const pages = pagesOf(`@@ -0,0 +1,30 @@\n${`+${'€'.repeat(30_000)}\n`.repeat(30)}`);
  expect(pages.map(({ hunks }) => hunks[0].lines.length)).toEqual([25, 5]);
  expect(pages[1].hunks[0].lines[0]).toEqual({
    ...{ kind: 'added', oldLine: null, newLine: 26 },
    ...{ text: '€'.repeat(6666), truncated: true },
  });
});
