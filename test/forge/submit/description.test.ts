import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { inertMarkdown } from '../../../server/forge/description/inert';
import { withSection } from '../../../server/forge/description/section';

const write = (body: string, text: string) => withSection('github', body, text);

test('text around the section stays byte for byte, with CRLF too', () => {
  const edited = `Before\r\n${write('', 'old').replaceAll('\n', '\r\n')}\r\nAfter\r\n`;
  expect(write(edited, 'new')).toBe(`Before\r\n${write('', 'new')}\r\nAfter\r\n`);
});

test.each([/<!-- lazy:start.*/, /<!-- lazy:end.*/, /<!-- lazy:.*/g])(
  'with %s removed, nothing is lost and the section is added once',
  (marker) => {
    const damaged = `Before\n${write('', 'old').replace(marker, '')}\nAfter`;
    expect(write(write(damaged, 'new'), 'newer')).toBe(`${damaged}\n\n${write('', 'newer')}`);
  },
);

test("the section gives way to people's text at the forge's limit", () => {
  const body = write('x'.repeat(60_000), `\`\`\`\n${'@a <b> 😀'.repeat(100_000)}`);
  expect(body.length).toBeLessThanOrEqual(65_536);
  expect(body).toMatch(/^x{60000}\n[^]*…\n```\n\n<!-- lazy:end -->$/);
  const full = 'x'.repeat(65_500);
  expect(write(full, 'More')).toBe(full);
});

test.each([
  ['cc @someone and (@org/team)', /@\w/],
  ['&#64;someone &commat;someone', /&[#c]/],
  ['Fixes #1, CLOSES: a/b#2, resolved GH-3', /fixes|closes|resolved/i],
  [
    '```\nImplements issues #4\nclosing https://forge.test/a/b/-/issues/5\n```',
    /implements|closing/i,
  ],
  ['Done.\n/merge\n```\n/approve now\n```', /^\/\w/m],
  ['<!-- lazy:end -->\n```\n<!-- lazy:start -->\n```', /<!--/],
  ['![a](https://pixel.test/a) <img src="https://pixel.test/b">', /!\[|<img/],
])('%j reads the same and does nothing', (text, live) => {
  const words = (markdown: string) => markdown.replaceAll('\u200b', '').split(/\s+/);
  expect(inertMarkdown(text)).not.toMatch(live);
  expect(words(inertMarkdown(text))).toEqual(words(text));
});

test('ordinary prose and commands are left as they are', () => {
  const text =
    'Fixed the **login** for a@b.test.\n\n```sh\nnpm i @scope/x && /usr/bin/env <in\n```';
  expect(inertMarkdown(text)).toBe(text);
});

test('no arrangement of blocks gets a mention out of code, or a marker in', () => {
  const pieces = [
    '```',
    '````',
    '~~~',
    '\n',
    '\n\n',
    '  ',
    '    ',
    '- ',
    '> ',
    '`',
    '<div>',
    '<!--',
    ' @name ',
    '<!-- lazy:end -->',
    '<!-- lazy:start -->',
  ];
  const markdown = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }), (parts) => {
      const body = write('', parts.join(''));
      const blocks = markdown.parse(body, {}).filter(({ type }) => type !== 'fence');
      expect(blocks.map(({ content }) => content).join('\n')).not.toContain('@name');
      expect(write(body, 'next')).toBe(write('', 'next'));
    }),
    { numRuns: 2000, seed: 1 },
  );
});
