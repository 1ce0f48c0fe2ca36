import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, refusalOf, tripwire } from '../git/project';
import { writeFiles } from '../support/sandbox';
import { projectWithSubmodule, startedTask } from './task';

const quietly = () => undefined;

test('a submodule follows its new pin, unless it holds uncommitted work', async () => {
  const t = await startedTask(projectWithSubmodule());
  t.git('commit', '--quiet', '--all', '--message', 'Pin the newer lib');
  const advance = { from: t.base, to: t.git('rev-parse', 'main') };

  t.write({ 'lib/l': 'mine\n' });
  const refusal = await refusalOf(t.workspace.advance(advance, quietly));
  expect(refusal.remedy.files).toEqual(['lib/l']);
  expect(t.readWork('lib/l')).toBe('mine\n');

  t.write({ 'lib/l': 'pinned\n' });
  expect(await t.workspace.advance(advance, quietly)).toBe('published');
  expect([t.readWork('lib/l'), t.readWork('lib/deep/d')]).toEqual(['newer\n', 'deep\n']);
  expect(await t.workspace.uncommittedFiles()).toEqual([]);
});

test("an agent's copy of a filter does not run when its worktree is advanced", async () => {
  const p = project({ files: { '.gitattributes': '*.x filter=x\n', 'x.sh': 'cat\n' } });
  p.git('config', 'filter.x.smudge', 'sh x.sh');
  const t = await startedTask(p);
  const wire = tripwire(p.box);
  writeFiles('/', { [join(t.path, 'x.sh')]: `${wire.body}; cat\n` });

  await t.workspace.advance({ from: t.base, to: p.commit({ 'new.x': 'new\n' }) }, quietly);
  expect([t.readWork('new.x'), wire.runs()]).toEqual(['new\n', '']);
});
