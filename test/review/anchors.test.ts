import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  type AnchorRequest,
  captureAnchor,
  locateAnchors,
} from '../../server/review/anchors/anchors';
import { Workspace } from '../../server/workspace/workspace';
import type { LineAnchor } from '../../shared/anchor';
import { project, refusalOf } from '../git/project';
import { addTask, openStore } from '../support/store';

const text = (lines: string[]) => lines.map((line) => `${line}\n`).join('');
const words = (sentence: string) => text(sentence.split(' '));

/** A task whose branch is checked out in the project, so that `commit` is a turn. */
function reviewed(files: Record<string, string | Buffer>) {
  const p = project({ files });
  const store = openStore();
  const base = p.git('rev-parse', 'HEAD');
  const { id, branch } = store.tasks.update(addTask(store, 't').id, { base, head: base });
  p.git('switch', '--quiet', '--create', branch);
  const workspace = new Workspace(p.repo, { task: id, branch, path: p.root, stateDir: p.home });
  const services = { store, repository: p.repo, workspaceOf: () => workspace };
  return {
    ...p,
    store,
    id,
    capture: (request: Partial<AnchorRequest>) =>
      captureAnchor(services, store.tasks.get(id), { file: 'f', side: 'new', line: 1, ...request }),
    locate: (...anchors: LineAnchor[]) => locateAnchors(services, store.tasks.get(id), anchors),

    /** Makes a commit of each of git fast-import's file changes, in one process and with no checkout. */
    importCommits(changes: string[]) {
      const ref = `refs/heads/${branch}`;
      const header = `commit ${ref}\ncommitter T <t@example.test> now\ndata 0\n`;
      const input = `reset ${ref}\nfrom ${ref}^0\n${changes.map((one) => header + one).join('')}`;
      const options = { cwd: p.root, env: p.env, input };
      execFileSync('git', ['fast-import', '--quiet', '--date-format=now'], options);
    },
  };
}

describe('a line is followed', () => {
  const outdated = (replacement: string) => ({ state: 'outdated', line: null, replacement });

  test.each([
    ['past an edit below it', 'a b c', [2], words('a b x'), { state: 'exact', line: 2 }],
    ['past new lines above it', 'a b c', [2, 3], words('x a y b c'), { line: 4, endLine: 5 }],
    ['past a change of line endings', 'a b', [2], 'x\r\na\r\nb', { state: 'moved', line: 3 }],
    ['with the block that moved', 'a b c d e', [1], words('c d e a b'), { line: 4 }],
    ['to what replaced it', 'a b c', [2], words('a x é c'), outdated('x\né')],
    ['to nothing when it is deleted', 'a b c', [2], words('a c'), outdated('')],
    ['to a range with a line put in', 'a b c', [1, 2], words('a x b c'), outdated('a\nx\nb')],
    ['but not to its twin', 'a end b end', [2], words('a b end'), outdated('')],
    [
      'but not to the same text typed elsewhere',
      'a end b c',
      [2],
      words('a b c end'),
      outdated(''),
    ],
  ])('%s', async (_case, before, [line, endLine], after, expected) => {
    const t = reviewed({ f: words(before) });
    const anchor = await t.capture({ line, endLine });
    t.commit({ f: after });
    expect(await t.locate(anchor)).toMatchObject([expected]);
  });

  test('through a rename that a later turn makes unrecognisable, until the file goes', async () => {
    const t = reviewed({ f: words('one two three four keep') });
    t.git('config', 'diff.interHunkContext', '9');
    t.git('config', 'diff.external', 'false');
    const anchor = await t.capture({ line: 5 });
    const file = 'größe\n*.txt';
    t.git('mv', 'f', file);
    t.git('commit', '--quiet', '--message', 'Rename');
    expect(await t.locate(anchor)).toMatchObject([{ state: 'moved', file, line: 5 }]);

    t.commit({ [file]: words('entirely keep different contents') });
    expect(await t.locate(anchor)).toMatchObject([{ state: 'moved', file, line: 2 }]);

    t.git('rm', '--quiet', '-r', '.');
    t.git('commit', '--quiet', '--message', 'Remove');
    expect(await t.locate(anchor)).toMatchObject([{ state: 'outdated', replacement: null }]);
  });

  test('on the old side only when the base moves', async () => {
    const t = reviewed({ f: words('a b c d e') });
    const seen = t.commit({ f: words('a b c d') });
    const anchor = await t.capture({ side: 'old', line: 5 });
    expect(anchor).toMatchObject({ snippet: 'e', commit: t.git('rev-parse', 'main') });
    expect(await t.locate(anchor)).toMatchObject([{ state: 'exact', line: 5 }]);

    t.git('branch', '--force', 'main', t.filesAside({ f: words('x a b c d e') }, 'main'));
    t.git('merge', '--quiet', '--no-edit', 'main');
    expect(await t.locate(anchor)).toMatchObject([{ state: 'moved', line: 6 }]);
    // A page that was loaded before the merge still means the lines that it shows.
    expect(await t.capture({ side: 'old', line: 5, head: seen.slice(0, 8) })).toEqual(anchor);
  });

  test('after its commit has left every branch and git has collected garbage', async () => {
    const t = reviewed({ f: words('a') });
    t.commit({ f: words('a b') });
    const anchor = await t.capture({ line: 2 });
    t.git('reset', '--quiet', '--hard', 'main');
    t.commit({ f: words('x a b') });
    t.git('reflog', 'expire', '--expire=now', '--all');
    t.git('gc', '--quiet', '--prune=now');
    expect(await t.locate(anchor)).toMatchObject([{ state: 'moved', line: 3 }]);
  });
});

test('only lines that are there can be anchored', async () => {
  const t = reviewed({ f: words('a b'), was: words('x y'), 'dir/g': 'g\n', bin: '\0\n' });
  t.git('mv', 'was', 'is');
  t.commit({ added: 'new\n' });

  for (const [request, code] of [
    [{ line: 3 }, 'line_not_found'],
    [{ line: 2, endLine: 3 }, 'line_not_found'],
    [{ line: 2, endLine: 1 }, 'invalid_range'],
    [{ file: 'added', side: 'old' }, 'file_not_found'],
    [{ file: 'was' }, 'file_not_found'],
    [{ file: 'dir/' }, 'file_not_found'],
    [{ file: '../f' }, 'file_not_found'],
    [{ file: 'bin' }, 'not_text'],
    [{ head: 'deadbeef' }, 'commit_not_found'],
  ] as const) {
    expect(await refusalOf(t.capture(request))).toMatchObject({ code });
  }
  expect(await refusalOf(t.capture({ file: 'was' }))).toMatchObject({
    remedy: { command: expect.stringMatching(/^lazy comment .* --file was --line 1 --side old$/) },
  });
  expect(await t.capture({ file: 'is', side: 'old' })).toMatchObject({ file: 'was', snippet: 'x' });
});

test('after random edits an untouched line is found, and nothing lands on other text', async () => {
  const edit = fc.record({
    at: fc.nat(40),
    remove: fc.nat(3),
    // Null is a line like no other; the rest are what real files repeat.
    insert: fc.array(fc.constantFrom(null, null, '}', '', 'return;'), { maxLength: 3 }),
  });
  const turn = fc.record({ edits: fc.array(edit, { maxLength: 4 }), renames: fc.boolean() });
  const t = reviewed({ other: 'other\n' });
  let serial = 0;
  const fresh = () => `line ${(serial += 1)}`;
  const written = (file: string, lines: { text: string }[]) =>
    `M 100644 inline ${file}\ndata <<END\n${text(lines.map((line) => line.text))}END\n`;

  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(null, null, null, '}', ''), { minLength: 20, maxLength: 30 }),
    fc.array(turn, { minLength: 1, maxLength: 3 }),
    async (shape, turns) => {
      const first = shape.map((line) => ({ text: line ?? fresh() }));
      const lines = [...first];
      let file = `file-${serial}`;
      t.importCommits([written(file, lines)]);
      const captured = await t.capture({ file });
      const anchors = [1, 3].flatMap((length) =>
        first.slice(length - 1).map((_, index) => ({
          ...captured,
          line: index + 1,
          endLine: index + length,
        })),
      );

      const commits: string[] = [];
      for (const { edits, renames } of turns) {
        if (renames) commits.push(`R ${file} ${(file = `${file}-renamed`)}\n`);
        for (const { at, remove, insert } of edits) {
          const added = insert.map((line) => ({ text: line ?? fresh() }));
          lines.splice(at % (lines.length + 1), remove, ...added);
        }
        commits.push(written(file, lines) + written('other', [{ text: fresh() }]));
      }
      t.importCommits(commits);

      const positions = await t.locate(...anchors);
      anchors.forEach((anchor, index) => {
        const { line, endLine, file: path } = positions[index];
        const marked = first.slice(anchor.line - 1, anchor.endLine);
        if (line !== null) {
          expect([path, lines.slice(line - 1, endLine!)]).toEqual([file, marked]);
        }
        // Two commits cannot tell which of two equal lines survived, so each of those is judged
        // only where it stands between the same two distinct lines as before.
        const isDistinct = ({ text }: { text: string }) => text.startsWith('line');
        const margin = marked.some(isDistinct) ? 0 : 1;
        const context = first.slice(Math.max(anchor.line - 1 - margin, 0), anchor.endLine + margin);
        const start = lines.indexOf(context[0]);
        const isUntouched = start >= 0 && context.every((kept, i) => lines[start + i] === kept);
        if (isUntouched && isDistinct(context[0]) && isDistinct(context.at(-1)!)) {
          expect(line).toBe(lines.indexOf(marked[0]) + 1);
        }
      });
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 50 });
});
