import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { temporaryFolder, writeFiles } from '../support/sandbox';

const ROOT = join(import.meta.dirname, '../..');
const PAGES = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const markdown = new MarkdownIt({ html: true });

/** A page's relative links, and the anchors that GitHub gives its headings. */
function outlineOf(path: string) {
  const tokens = markdown.parse(readFileSync(path, 'utf8'), {});
  const anchors = new Set<string>();
  for (const [index, { type }] of tokens.entries()) {
    if (type !== 'heading_open') continue;
    const title = tokens[index + 1]!.children!.map(({ content }) => content).join('');
    const slug = title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  const links = tokens
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^[a-z]+:/.test(link))
    .map(decodeURI);
  return { anchors, links };
}

function brokenLinks(root: string, pages: string[]) {
  const outlines = new Map(pages.map((page) => [join(root, page), outlineOf(join(root, page))]));
  return pages.flatMap((page) => {
    const from = join(root, page);
    const resolves = (link: string) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(from), file) : from;
      return anchor === undefined ? existsSync(target) : outlines.get(target)?.anchors.has(anchor);
    };
    const { links } = outlines.get(from)!;
    return links.filter((link) => !resolves(link)).map((link) => `${page}: ${link}`);
  });
}

test('every relative link and anchor in the docs resolves', () => {
  expect(brokenLinks(ROOT, ['README.md', 'CHANGELOG.md', ...PAGES])).toEqual([]);
});

test('the README lists every page', () => {
  const { links } = outlineOf(join(ROOT, 'README.md'));
  expect(PAGES.filter((page) => !links.includes(page))).toEqual([]);
});

test('a missing page, picture or heading counts as broken, and an example does not', () => {
  const folder = temporaryFolder();
  writeFiles(folder, {
    'a.md': '[1](b.md#its-lazytoml-1) [2](b.md#gone) [3](c.md) ![4](d.png) [5](#e) `[6](f.md)`',
    'b.md': '# Its `lazy.toml`\n\n## Its `lazy.toml`\n\n```sh\n# gone\n```\n',
  });
  expect(brokenLinks(folder, ['a.md', 'b.md'])).toEqual(
    ['b.md#gone', 'c.md', 'd.png', '#e'].map((link) => `a.md: ${link}`),
  );
});
