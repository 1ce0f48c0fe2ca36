import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codeCacheFolder } from '../../server/home/code-cache';
import { project } from '../support/project';
import { temporaryFolder } from '../support/sandbox';

test('LAZY_CODE_CACHE counts only as the absolute path of a folder that nobody else can write', () => {
  const folder = temporaryFolder();
  const chosen = (named: string) => codeCacheFolder({ LAZY_CODE_CACHE: named }, 'usual');
  const withMode = (mode: number) => {
    chmodSync(folder, mode);
    return chosen(folder);
  };
  expect([0o775, 0o757, 0o1777, 0o755].map(withMode)).toEqual(['usual', 'usual', 'usual', folder]);

  writeFileSync(join(folder, 'file'), '');
  for (const named of ['', relative('.', folder), join(folder, 'file'), join(folder, 'missing')]) {
    expect(chosen(named)).toBe('usual');
  }

  const someoneElse = process.getuid!() + 1;
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(someoneElse);
  onTestFinished(() => getuid.mockRestore());
  expect(chosen(folder)).toBe('usual');
});

test("a daemon keeps its compiled code in lazy's home, and replaces what V8 rejects", async () => {
  const p = project({ env: { LAZY_CODE_CACHE: '' } });
  const live = async () => {
    // Only a process of its own goes through the CLI's loader.
    expect((await p.run(['list', '--json'])).stdout).toContain('[');
    expect((await p.run(['daemon', 'stop'])).code).toBe(0);
  };
  await live();
  const runtime = join(p.env.LAZY_HOME, 'runtime');
  const caches = readdirSync(runtime, { recursive: true, encoding: 'utf8' })
    .filter((name) => /(^cli|\/daemon-main)-.*\.cache$/.test(name))
    .map((name) => join(runtime, name));
  expect(caches).toHaveLength(2);
  const contents = () => caches.map((path) => readFileSync(path, 'latin1'));

  const first = contents();
  await live();
  expect(contents().map((text, index) => text === first[index])).toEqual([true, true]);

  for (const path of caches) writeFileSync(path, 'not compiled code');
  await live();
  for (const text of contents()) expect(text.length).toBeGreaterThan(10_000);
});
