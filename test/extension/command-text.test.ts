import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import {
  goalForFault,
  promptForFault,
  promptForSelection,
} from '../../extension/commands/code-prompt';
import { outdates } from '../../extension/commands/pages/page-changes';
import {
  artifactPage,
  type Page,
  pageAt,
  pagePath,
} from '../../extension/commands/pages/page-path';
import { safeBlock, safeInline, withoutImages } from '../../extension/ui/safe-markdown';

const PASSAGE = { file: 'src/a.ts', line: 3, endLine: 3, language: 'ts', text: 'let a;' };
const FAULT = {
  ...{ message: 'Too bad.\nReally.', severity: 'warning', source: 'ts 7' },
  ...{ line: 3, column: 5, endLine: 3, endColumn: 6 },
};

/** As the editor's preview does it. */
const preview = (text: string) => new MarkdownIt({ html: true, linkify: true }).render(text);

test('a fault is quoted with its place, its reporter and its code', () => {
  expect(promptForFault(PASSAGE, FAULT)).toBe(
    'Fix this warning from ts 7 at `src/a.ts:3:5-3:6`:\n\n> Too bad.\n> Really.\n\n' +
      '`src/a.ts`, line 3:\n\n```ts\nlet a;\n```\n\n',
  );
  expect(goalForFault('src/a.ts', FAULT)).toBe('Fix a.ts: Too bad. Really.');
  expect(goalForFault('a', { ...FAULT, message: 'x'.repeat(500) })).toHaveLength(100);
  expect(goalForFault('ab', { ...FAULT, message: '😀'.repeat(99) }).isWellFormed()).toBe(true);
});

test('a selection cannot end its own fence, and a long one says that it is cut', () => {
  expect(promptForSelection({ ...PASSAGE, text: '````' })).toContain('`````ts\n````\n`````');
  const long = promptForSelection({ ...PASSAGE, endLine: 502, text: 'x\n'.repeat(500) });
  expect(long).toContain('lines 3-502 (the first 400 are quoted)');
  expect(long.match(/^x$/gm)).toHaveLength(400);
});

test.each([
  '[run](command:workbench.action.quit)',
  '<vscode://some.extension/do>',
  '[file](../secret)',
  '![pixel](pixel.png)',
  '<img src=x>',
  'a\n\n</div>\n\n<script>x</script>',
  '```\nnever closed',
  '# A heading of the page',
  '\u001b[31mred',
])("an agent's %j stays text on a page", (text) => {
  for (const part of [safeBlock(text), safeInline(text)]) {
    const html = preview(`${part}\n\n## Next`);
    expect(html).not.toMatch(/<(a|img|script|h1)\b/);
    expect(html).not.toContain('\u001b');
    expect(html).toContain('<h2>Next</h2>');
  }
});

test("an agent's formatting and web links are kept", () => {
  expect(preview(safeBlock('**Bold** [docs](https://example.com/)'))).toContain(
    '<strong>Bold</strong> <a href="https://example.com/">docs</a>',
  );
});

test.each<Page>([
  { kind: 'task', task: 'a-1' },
  { kind: 'check', task: 'a-1' },
  { kind: 'artifact', task: 'a-1', id: 4, name: 'shot.png' },
  { kind: 'forecast' },
])('the $kind page is found at its path', (page) => {
  expect(pageAt(pagePath(page))).toEqual(page);
});

test('an artifact that an editor would render opens as plain text', () => {
  const page = artifactPage('t', { id: 1, name: 'my plan.md', mediaType: 'text/markdown' });
  expect(pagePath(page)).toBe('/t/1/my-plan.md.txt');
  expect(pageAt('/t/1/my-plan.md')).toBeNull();
});

test('no form of image is left in an answer, and code that only looks like one is', () => {
  for (const image of ['![a](x)', '![a [b] `]`\nc](x)', '![a][b]\n\n[b]: x', '![a]\n\n[a]: x']) {
    expect(new MarkdownIt().render(image)).toContain('<img');
    expect(new MarkdownIt().render(withoutImages(image))).not.toContain('<img');
  }
  const code = '[Docs](https://example.com/) say `vec![1]`.\n\n    #![no_std]\n\n[More](x)';
  expect(withoutImages(code)).toBe(code);
});

test.each([
  ['open', 'turn', 'id-open', true],
  ['open', 'draft', 'id-open', false],
  ['open', 'task', 'id-busy', false],
  ['open', 'task', 'id-ended', false],
  ['ended', 'task', 'id-ended', true],
  ['ended', 'task', 'id-busy', false],
] as const)('the page of the %s task, at a %s change of %s, is outdated: %s', (...row) => {
  const [task, area, changed, expected] = row;
  const open = ['open', 'busy'].map((code) => ({ code, id: `id-${code}` }));
  expect(outdates([{ area, task: changed }], { kind: 'task', task }, open)).toBe(expected);
});
