import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { changedFiles, listCommits, ownBase, patchStream } from '../../server/git/diff';
import { writeFiles } from '../support/sandbox';
import { project, tripwire } from './project';

function everyKindOfChange() {
  const p = project({ files: { a: 'a\n\nz\n', b: 'b\n', gone: 'g\n', old: 'long\n'.repeat(20) } });
  const from = p.git('rev-parse', 'HEAD');
  const to = p.commitAside((folder) => {
    writeFiles(folder, { a: 'a\n\nz\nmore\n', 'bin ü\t.dat': Buffer.from([0, 1, 255]) });
    for (const name of ['b', 'gone']) rmSync(join(folder, name));
    symlinkSync('a', join(folder, 'b'));
    renameSync(join(folder, 'old'), join(folder, ':new'));
  });
  const trap = tripwire(p.box);
  writeFiles(p.root, { '.git/info/attributes': '* diff=trap\n' });
  for (const [key, value] of Object.entries({
    'diff.noprefix': 'true',
    'diff.renames': 'false',
    'diff.context': '0',
    'color.ui': 'always',
    'diff.external': trap.script,
    'diff.trap.textconv': trap.script,
  })) {
    p.git('config', key, value);
  }
  return { ...p, from, to, trap };
}

it("lists each kind of change, whatever the user's diff settings", async () => {
  const { repo, git, from, to, trap } = everyKindOfChange();
  const rows = (await changedFiles(repo, from, to)).map((change) => Object.values(change));
  const blob = (name: string) => git('rev-parse', name);
  const [file, link] = ['100644', '120000'];
  expect(rows).toEqual([
    [':new', 'old', 'renamed', 0, 0, 'text', file, file, blob(`${from}:old`), blob(`${from}:old`)],
    ['a', null, 'modified', 1, 0, 'text', file, file, blob(`${from}:a`), blob(`${to}:a`)],
    ['b', null, 'type_changed', 1, 1, 'link', file, link, blob(`${from}:b`), blob(`${to}:b`)],
    [
      'bin ü\t.dat',
      null,
      'added',
      null,
      null,
      'binary',
      null,
      file,
      null,
      blob(`${to}:bin ü\t.dat`),
    ],
    ['gone', null, 'deleted', 0, 1, 'text', file, null, blob(`${from}:gone`), null],
  ]);
  expect(await changedFiles(repo, to, to)).toEqual([]);
  expect(trap.runs()).toBe('');
});

it('streams a patch that git applies to give the same tree', async () => {
  const { repo, root, env, git, from, to, trap } = everyKindOfChange();
  const input = await buffer(patchStream(repo, from, to));
  execFileSync('git', ['apply', '--index'], { cwd: root, env, input });
  expect(git('write-tree')).toBe(git('rev-parse', `${to}^{tree}`));
  expect(trap.runs()).toBe('');
});

it("reports git's failure as the stream's error", async () => {
  const patch = patchStream(project().repo, 'HEAD', '1'.repeat(40));
  await expect(buffer(patch)).rejects.toThrow('git diff-tree failed');
});

it('holds git back while nobody reads, and ends it when the stream is destroyed', async () => {
  const { repo, filesAside, env } = project();
  const to = filesAside({ big: randomBytes(2_000_000).toString('hex').replaceAll('a', '\n') });
  const isRunning = () => execFileSync('ps', ['-Aww', '-o', 'args'], { env }).includes(to);
  const patch = patchStream(repo, 'HEAD', to);
  await once(patch, 'readable');
  expect(isRunning()).toBe(true);
  patch.destroy();
  await expect.poll(isRunning).toBe(false);
});

it('moves the base on only when the target was merged in by hand', async () => {
  const { repo, git, commit, filesAside } = project();
  const base = git('rev-parse', 'HEAD');
  const head = filesAside({ c: 'c\n' });
  const upstream = commit({ d: 'd\n' });
  expect(await ownBase(repo, { base, target: 'main', head })).toBe(base);
  const merged = git('commit-tree', '-m', 'Merge', '-p', head, '-p', upstream, 'HEAD^{tree}');
  expect(await ownBase(repo, { base, target: 'main', head: merged })).toBe(upstream);
  // A base that the target has yet to reach, as after a start from the remote's tip.
  expect(await ownBase(repo, { base: head, target: 'main', head })).toBe(head);
});

it('lists the newest commits first, up to the limit', async () => {
  const { repo, git, commit } = project();
  const from = git('rev-parse', 'HEAD');
  const [, second, third] = ['One', 'Two\n\nBody', 'Three'].map((m) => commit({ a: m }, m));
  expect(await listCommits(repo, from, third!, 2)).toEqual([
    { id: third, subject: 'Three' },
    { id: second, subject: 'Two' },
  ]);
});
