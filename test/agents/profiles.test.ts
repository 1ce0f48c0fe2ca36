import { expect, it } from 'vitest';
import { resolveProfile } from '../../server/agents/profiles';
import { BUILT_IN_PROFILES } from '../../server/agents/registry';
import { parseConfig } from '../../server/config/parse-config';
import { defaultConfig } from '../../server/config/schema';
import { setKey } from '../../server/config/set-key';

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

it.each([
  ['cursor', '', 'cursor', 0],
  ['cursor', 'endpoint = "https://api2.cursor.sh/"', 'cursor', 0],
  ['cursor', 'endpoint = "https://gateway.invalid"', null, 0],
  ['cursor', 'endpoint = "https://gateway.invalid"\ncredential = "work"', 'work', 0],
  ['claude-code', 'endpoint = "https://api.anthropic.com/v1"', 'anthropic', 0],
  ['claude-code', 'endpoint = "https://gateway.invalid"', 'anthropic', 1],
  ['claude-code', 'endpoint = "https://gateway.invalid"\ncredential = "anthropic"', 'anthropic', 0],
])('gives [agents.%s] with %j the credential %s, and %i warnings', (agent, keys, name, count) => {
  const { config, warnings, errors } = parseConfig(`[agents.${agent}]\n${keys}`);
  expect(errors).toEqual([]);
  expect(resolveProfile(config, { agent, type: 'task' }).credential).toBe(name);
  expect(warnings).toEqual(Array(count).fill(expect.stringMatching(/line 2: .*gets your "anth/)));
});

it('reads MCP servers of both kinds', () => {
  const text = setKey('', 'agents.cursor.mcp_servers.notes.command', 'notes --stdio');
  const { config } = parseConfig(
    setKey(text, 'agents.cursor.mcp_servers.docs.url', 'http://d/mcp'),
  );
  expect(resolveProfile(config, { agent: 'cursor', type: 'task' }).mcpServers).toEqual([
    { name: 'notes', kind: 'stdio', command: ['notes', '--stdio'], env: {} },
    { name: 'docs', kind: 'http', url: 'http://d/mcp', headers: {} },
  ]);
});

it.each([
  ['Lazy = { url = "http://d" }', 'has a name that cannot be used'],
  ['lazy__a = { url = "http://d" }', 'has a name that cannot be used'],
  ['a = {}', 'either command'],
  ['a = { url = "http://d", command = ["d"] }', 'either command'],
  ['a = { url = "http://d", env = { A = "b" } }', 'either command'],
  ['a = { url = "d" }', 'an http:// or https:// address'],
  ['a = { url = "http://d", headers = { A = "b\\nc" } }', 'headers.A is'],
  ['a = { command = "d" }', 'a list of words'],
])('refuses the MCP server %s', (line, message) => {
  const { errors } = parseConfig(`[agents.cursor.mcp_servers]\n${line}`);
  expect(errors[0]).toMatchObject({ line: 2, message: expect.stringContaining(message) });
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
