import { expect, it } from 'vitest';
import { resolveProfile } from '../../server/agents/profiles';
import { BUILT_IN_PROFILES } from '../../server/agents/registry';
import { parseConfig } from '../../server/config/parse-config';
import { defaultConfig } from '../../server/config/schema';

const { config } = parseConfig(`
[agent]
agent_id = "local"
by_type.fix = "script"
[agents.local]
harness = "claude-code"
endpoint = "http://localhost:11434"
credential = "none"
[agents.script]
harness = "command"
command = ["sh", "agent.sh"]
`);

it('has Claude Code without any configuration', () => {
  expect(resolveProfile(defaultConfig(), { agent: null, type: 'task' })).toMatchObject({
    name: 'claude-code',
    harnessName: 'claude-code',
    endpoint: 'https://api.anthropic.com',
    credential: 'anthropic',
    model: null,
  });
});

it.each([
  ['claude-code', 'fix', 'claude-code'],
  [null, 'fix', 'script'],
  [null, 'task', 'local'],
] as const)('gives a task that names %s and is a %s the profile %s', (agent, type, name) => {
  expect(resolveProfile(config, { agent, type }).name).toBe(name);
});

it.each(['local', 'script'])('needs no credential for %s', (agent) => {
  expect(resolveProfile(config, { agent, type: 'task' }).credential).toBeNull();
});

it.each(['nobody', 'constructor'])('refuses %s and lists the known profiles', (agent) => {
  expect(() => resolveProfile(config, { agent, type: 'task' })).toThrow(
    expect.objectContaining({
      code: 'unknown_agent',
      message: expect.stringContaining([...BUILT_IN_PROFILES, 'local', 'script'].join(', ')),
    }),
  );
});
