import { chmodSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { tripwire } from '../git/project';
import { project } from '../support/project';
import { writeFiles } from '../support/sandbox';

const task = 't';
const PNG = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff', 'latin1');
const numbered = (count: number) =>
  Array.from({ length: count }, (_, n) => `line ${n + 1}\n`).join('');

/** A resting task, whose branch a person has given the changes that `edit` makes. */
async function changed(files: Record<string, string | Buffer>, edit: (folder: string) => void) {
  const p = project({ agent: 'echo Done.', repository: { files } });
  const { worktree } = await p.work(task);
  const git = p.box.gitIn(worktree);
  edit(worktree);
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Change');
  const client = await p.connect();
  const lines = async (file: string, more = {}) =>
    (await client.all('lazy/diff/hunks', { task, file, ...more })).flatMap((hunk) => hunk.lines);
  async function contents(file: string, side: 'old' | 'new') {
    const opened = await client.call('lazy/diff/contents', { task, file, side });
    return { ...opened, bytes: await buffer(client.read(opened.stream)) };
  }
  return { p, git, client, lines, contents };
}

it("shows every kind of file from git's objects, whatever the user's settings", async () => {
  const odd = '-odd "*ü\t\n:name';
  const before = { old: numbered(20), run: 'x\n', dos: 'a\r\nb\r\n', gone: 'g', 'in/same': 's\n' };
  const { p, git, client, lines, contents } = await changed(
    { ...before, link: 'l\n' },
    (folder) => {
      renameSync(join(folder, 'old'), join(folder, 'new'));
      chmodSync(join(folder, 'run'), 0o755);
      for (const name of ['gone', 'link']) rmSync(join(folder, name));
      symlinkSync('/etc/passwd', join(folder, 'link'));
      writeFiles(folder, {
        new: numbered(20).replace('line 10', 'ten'),
        dos: 'a\r\nb\n',
        latin: Buffer.from('caf\xe9\n', 'latin1'),
        'shot.png': PNG,
        'fake.png': '<script>\0',
        data: Buffer.from([0, 1, 255]),
        [odd]: 'odd\n',
      });
    },
  );
  const pointer = '1'.repeat(40);
  git('update-index', '--add', '--cacheinfo', `160000,${pointer},sub`);
  git('commit', '--quiet', '--message', 'Add a submodule');
  const trap = tripwire(p.box);
  writeFiles(p.root, { '.git/info/attributes': '* diff=trap\n' });
  for (const key of ['diff.external', 'diff.trap.textconv']) p.git('config', key, trap.script);
  p.git('config', 'diff.context', '0');
  p.git('config', 'diff.orderFile', 'missing');

  const files = await client.all('lazy/diff/files', { task });
  expect(files.map((f) => [f.path, f.status, f.kind, f.oldMode, f.newMode])).toEqual([
    [odd, 'added', 'text', null, '100644'],
    ['data', 'added', 'binary', null, '100644'],
    ['dos', 'modified', 'text', '100644', '100644'],
    ['fake.png', 'added', 'image', null, '100644'],
    ['gone', 'deleted', 'text', '100644', null],
    ['latin', 'added', 'text', null, '100644'],
    ['link', 'type_changed', 'link', '100644', '120000'],
    ['new', 'renamed', 'text', '100644', '100644'],
    ['run', 'modified', 'text', '100644', '100755'],
    ['shot.png', 'added', 'image', null, '100644'],
    ['sub', 'added', 'submodule', null, '160000'],
  ]);

  expect(await lines('new', { context: 1 })).toEqual([
    { kind: 'context', oldLine: 9, newLine: 9, text: 'line 9' },
    { kind: 'removed', oldLine: 10, newLine: null, text: 'line 10' },
    { kind: 'added', oldLine: null, newLine: 10, text: 'ten' },
    { kind: 'context', oldLine: 11, newLine: 11, text: 'line 11' },
  ]);
  expect(await lines('old')).toHaveLength(8);
  expect((await lines('dos')).map(({ kind, text, ending }) => [kind, text, ending])).toEqual([
    ['context', 'a', 'crlf'],
    ['removed', 'b', 'crlf'],
    ['added', 'b', undefined],
  ]);
  expect(await lines('gone')).toMatchObject([{ kind: 'removed', text: 'g', ending: 'none' }]);
  expect(await lines('latin')).toMatchObject([{ text: 'café', latin1: true }]);
  expect(await lines('link')).toMatchObject([{ text: 'l' }, { text: '/etc/passwd' }]);
  expect(await lines('sub')).toMatchObject([{ text: `Subproject commit ${pointer}` }]);
  expect(await lines(odd)).toMatchObject([{ newLine: 1, text: 'odd' }]);
  expect([await lines('run'), await lines('data')]).toEqual([[], []]);
  await expect(lines('in/same')).rejects.toMatchObject({ code: 'file_not_changed' });

  const image = { bytes: PNG, size: PNG.length, imageType: 'image/png' };
  expect(await contents('shot.png', 'new')).toMatchObject(image);
  expect((await contents('fake.png', 'new')).imageType).toBeNull();
  const textOf = async (file: string, side: 'old' | 'new') =>
    (await contents(file, side)).bytes.toString('latin1');
  expect(await textOf('new', 'old')).toBe(before.old);
  expect(await textOf('dos', 'old')).toBe(before.dos);
  expect(await textOf('latin', 'new')).toBe('caf\xe9\n');
  expect(await textOf('link', 'new')).toBe('/etc/passwd');
  expect(await textOf('in/same', 'old')).toBe('s\n');
  for (const file of ['gone', 'in', 'in/', '../a', '/a', 'a\0']) {
    await expect(contents(file, 'new')).rejects.toMatchObject({ code: 'file_not_found' });
  }
  await expect(contents('sub', 'new')).rejects.toMatchObject({ code: 'no_contents' });
  expect(trap.runs()).toBe('');
});

// Other systems refuse to make such a name.
it.runIf(process.platform === 'linux')('tells apart names that are not UTF-8', async () => {
  const { client, lines } = await changed({ a: 'a\n' }, (folder) => {
    for (const name of ['\xe8', '\xe9']) {
      const path = Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, 'latin1')]);
      writeFileSync(path, `${name}\n`);
    }
  });
  const files = await client.all('lazy/diff/files', { task });
  const bodies = await Promise.all(
    files.map(({ path, pathBase64 }) => lines(path, { pathBase64 })),
  );
  expect(bodies).toMatchObject([[{ text: 'è' }], [{ text: 'é' }]]);
});

it('lists 5,000 files without their bodies, and pages one of 100,000 lines', async () => {
  const big = numbered(100_000);
  const { client, contents } = await changed({ a: 'a\n' }, (folder) => {
    const small = Array.from({ length: 5000 }, (_, n) => [`small/${n}`, `${n % 10}\n`]);
    writeFiles(folder, { big, ...Object.fromEntries(small) });
  });
  const { total, from, to } = await client.call('lazy/diff/files', { task });
  const files = await client.all('lazy/diff/files', { task });
  expect([total, new Set(files.map(({ path }) => path)).size]).toEqual([5001, 5001]);
  expect(files[0]).toMatchObject({ path: 'big', additions: 100_000 });

  const reading = client.all('lazy/diff/hunks', { task, file: 'big', range: { from, to } });
  const other = client.call('lazy/diff/hunks', { task, file: 'small/4999' });
  expect(await Promise.race([reading, other])).toMatchObject({
    items: [{ lines: [{ text: '9' }] }],
  });
  const parts = await reading;
  expect(Math.max(...parts.map(({ lines }) => lines.length))).toBe(5000);
  expect(parts.map(({ continued }) => continued)).toEqual(parts.map((_, index) => index > 0));
  const lines = parts.flatMap((part) => part.lines);
  expect(lines.map(({ text }) => `${text}\n`).join('')).toBe(big);
  expect(lines.every(({ newLine }, index) => newLine === index + 1)).toBe(true);
  expect((await contents('big', 'new')).bytes.toString()).toBe(big);
});
