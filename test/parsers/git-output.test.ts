import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blameLine } from '../../server/git/blame';
import { changedFiles } from '../../server/git/diff';
import { fileFates } from '../../server/git/file-versions';
import { ownCommits } from '../../server/git/own-commits';
import { toRepoPath } from '../../server/git/raw-path';
import { treeChanges } from '../../server/git/tree-changes';
import type { CommitId } from '../../shared/ids';
import { project } from '../git/project';
import { textFrom } from './property';

test("any file's name comes back whole from git's diffs and its blame", async () => {
  const names = fc
    .sample(textFrom(' ', '\t', '\n', '"', '\\', ':', '*', 'é', '修'), { seed: 1, numRuns: 25 })
    // In ASCII and in NFC, file systems agree on a name.
    .map((text, at) => `${at}-${text.replace(/[^\t\n -.0-~é修]/gu, '')}`)
    .sort();
  const p = project();
  const filled = (word: string) => Object.fromEntries(names.map((name) => [name, word + name]));
  const from = p.filesAside(filled('old')) as CommitId;
  const to = p.filesAside(filled('new'), from) as CommitId;

  expect((await changedFiles(p.repo, from, to)).map(({ path }) => path).sort()).toEqual(names);
  expect([...(await fileFates(p.repo, from, to)).keys()].sort()).toEqual(names);
  const changes = await treeChanges(await p.repo.git(), from, to);
  expect(changes.map(({ path }) => toRepoPath(path)).sort()).toEqual(names);
  for (const file of names) {
    const line = { commit: to, file, line: 1 };
    expect(await blameLine(p.repo, line, new AbortController().signal)).toMatchObject(line);
  }
});

test('a commit from beyond any calendar still has a time that can be shown', async () => {
  const p = project();
  const [tree, parent] = p.git('rev-parse', 'HEAD^{tree}', 'HEAD').split('\n');
  const who = 'A <a@example.com> 99999999999999 +0000';
  const input = `tree ${tree}\nparent ${parent}\nauthor ${who}\ncommitter ${who}\n\nLate\n`;
  const write = ['hash-object', '-w', '--literally', '-t', 'commit', '--stdin'];
  const head = await p.repo.baseGit.text(write, { input });

  const [{ at }] = await ownCommits(p.repo, head, [parent], 1);
  expect(new Date(at).toISOString()).toBe('9999-12-31T00:00:00.000Z');
});
