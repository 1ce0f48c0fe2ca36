import { expect, test } from 'vitest';
import { BUILT_IN_PROFILES, HARNESSES } from '../../server/agents/registry';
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

test('the agents on offer are the profiles of lazy.toml and the built-in ones, without their variables', async () => {
  const deep = { harness: 'claude-code', model: 'big', description: 'Slow', env: { A: 'b' } };
  const p = await drivenProject({
    config: { agents: { deep }, agent: { by_type: { fix: 'deep' } } },
  });
  const anthropic = {
    harness: 'claude-code',
    endpoint: 'https://api.anthropic.com',
    credential: 'anthropic',
  };
  const unset = { model: null, description: null };
  expect(await p.client.call('lazy/agents/list', {})).toEqual({
    agents: [
      {
        name: 'script',
        harness: 'command',
        ...unset,
        endpoint: null,
        credential: null,
        isConfigured: true,
      },
      { name: 'deep', ...anthropic, model: 'big', description: 'Slow', isConfigured: true },
      { name: 'claude-code', ...anthropic, ...unset, isConfigured: false },
      ...BUILT_IN_PROFILES.slice(1).map((name) => ({
        ...{ name, harness: name, ...HARNESSES[name].defaults },
        ...{ ...unset, isConfigured: false },
      })),
    ],
    defaults: expect.objectContaining({ task: 'script', fix: 'deep' }),
    unreadable: null,
  });
});
