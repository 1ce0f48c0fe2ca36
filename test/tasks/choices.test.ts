import { expect, test } from 'vitest';
import { drivenProject } from '../merge/driven-project';

test("the branches on offer are the local and remote ones that are no task's own", async () => {
  const p = await drivenProject();
  const { head } = await p.worked('one');
  p.git('branch', 'feature/one');
  for (const name of ['topic', 'lazy/one'])
    p.git('update-ref', `refs/remotes/origin/${name}`, head!);
  p.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/topic');

  const { branches } = await p.client.call('lazy/branches/list', {});
  expect(branches.toSorted((one, other) => one.name.localeCompare(other.name))).toEqual([
    { name: 'feature/one', isRemote: false },
    { name: 'main', isRemote: false },
    { name: 'origin/topic', isRemote: true },
  ]);
});

test('the agents on offer are the profiles of lazy.toml and the built-in one, without their variables', async () => {
  const deep = { harness: 'claude-code', model: 'big', description: 'Slow', env: { A: 'b' } };
  const p = await drivenProject({ config: { agents: { deep } } });
  expect((await p.client.call('lazy/agents/list', {})).agents).toEqual([
    { name: 'script', harness: 'command', model: null, description: null },
    { name: 'deep', harness: 'claude-code', model: 'big', description: 'Slow' },
    { name: 'claude-code', harness: 'claude-code', model: null, description: null },
  ]);
});
