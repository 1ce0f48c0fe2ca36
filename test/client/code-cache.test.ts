import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';

test("a daemon keeps its compiled code in lazy's home, and replaces what V8 rejects", async () => {
  const p = project({ env: { LAZY_CODE_CACHE: '' } });
  const live = async () => {
    expect(await p.text('list', '--json')).toContain('[');
    await p.lazy('daemon', 'stop');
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
