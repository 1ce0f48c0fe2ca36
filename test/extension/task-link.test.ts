import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PendingLink } from '../../extension/first-run/pending-link';
import { formatTaskLink, parseTaskLink } from '../../extension/first-run/task-link';
import { temporaryFolder } from '../support/sandbox';

const BASE = 'vscode://publisher.name';

/** Decodes once, as VS Code does before it calls a handler. */
function read(link: string) {
  const [path, query = ''] = link
    .slice(BASE.length)
    .split('#')[0]
    .split(/\?(.*)/);
  return parseTaskLink({ path: decodeURIComponent(path), query: decodeURIComponent(query) });
}

test('a link is readable, and unknown parameters are ignored', () => {
  const link = { task: 'add-tip', project: '/home/me/my app', file: 'src/tip.ts', line: 3 };
  const text = formatTaskLink(BASE, link);
  expect(text).toBe(`${BASE}/task/add-tip?project=/home/me/my%20app&file=src/tip.ts&line=3`);
  expect(read(`${text}&windowId=2&action=accept`)).toEqual(link);
  expect(read(`${BASE}/task/add-tip`)).toEqual({ task: 'add-tip' });
});

test('any path survives the round trip', () => {
  const name = fc.string({
    unit: fc.constantFrom(...'a2 56%&=+#?()é日', '%26', '%25'),
    minLength: 1,
  });
  fc.assert(
    fc.property(name, name, (folder, file) => {
      const link = { task: 't', project: `/${folder}`, file, line: 7, side: 'old' as const };
      expect(read(formatTaskLink(BASE, link))).toEqual(link);
    }),
    { seed: 1 },
  );
});

test.each([
  ['/', 'names no task'],
  ['/task/a/accept', 'names no task'],
  ['/task/[x](command:y)', 'lower-case letters'],
  ['/task/--all', 'lower-case letters'],
  ['/task/a?project=relative', 'full path'],
  ['/task/a?project=//host/share', 'full path'],
  ['/task/a?project=/a%0Ab', 'full path'],
  ['/task/a?project=/a&project=/b', 'more than one project'],
  ['/task/a?file=../secret', 'inside the repository'],
  ['/task/a?file=/etc/hosts', 'inside the repository'],
  ['/task/a?file=', 'inside the repository'],
  ['/task/a?file=f&line=0', 'whole number'],
  ['/task/a?file=f&line=1e3', 'whole number'],
  ['/task/a?file=f&side=left', '"old" or "new"'],
  ['/task/a?line=3', 'no file'],
])('%s is refused: %s', (rest, cause) => {
  expect(() => read(BASE + rest)).toThrow(cause);
});

test('a link of any length gets a short refusal', () => {
  expect(() => read(`${BASE}/task/a?project=/${'a'.repeat(9000)}`)).toThrow(/^.{0,60}too long\.$/);
});

test("a pending link goes once to its own project's window, and not an hour later", () => {
  const pending = new PendingLink(join(temporaryFolder(), 'storage/link.json'));
  const link = { task: 'a', project: '/one' };
  expect(pending.take(['/one'])).toBeNull();
  pending.leave(link);
  expect(pending.take(['/other'])).toBeNull();
  expect(pending.take(['/other', '/one'])).toEqual(link);
  expect(pending.take(['/one'])).toBeNull();

  pending.leave(link, 0);
  expect(pending.take(['/one'], 3_600_000)).toBeNull();
});
