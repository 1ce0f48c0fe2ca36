import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseConfig } from '../../server/config/parse-config';
import { setKey } from '../../server/config/set-key';

it.each([
  ['[docker] # a\npids  =  1 # b\n', 'docker.pids', '2', '[docker] # a\npids  =  2 # b\n'],
  [
    '[docker]\npids = 1 # a\n\n# b\n[git]\n',
    'docker.cpus',
    '1.5',
    '[docker]\npids = 1 # a\ncpus = 1.5\n\n# b\n[git]\n',
  ],
  ['[docker] # a\n[git]', 'docker.memory', '4g', '[docker] # a\nmemory = "4g"\n[git]'],
  ['# a', 'daemon.auto_resume', 'False', '# a\n\n[daemon]\nauto_resume = false\n'],
  ['', 'git.default_branch', '123', '[git]\ndefault_branch = "123"\n'],
  ['docker.pids = 1\n[git]\n', 'docker.cpus', '2', 'docker.pids = 1\ndocker.cpus = 2\n[git]\n'],
  [
    'docker = { pids = 1 }\n',
    'docker.build_args.A',
    'b',
    'docker = { pids = 1, build_args.A = "b" }\n',
  ],
  [
    '[docker]\nbuild_args = {}\n',
    'docker.build_args.A',
    'b',
    '[docker]\nbuild_args = { A = "b" }\n',
  ],
  [
    '[proxy.policy]\n',
    'proxy.upstream_timeout',
    '5',
    '[proxy.policy]\n\n[proxy]\nupstream_timeout = 5\n',
  ],
  [
    'worktree.include = [\n  "a",\n] # 😀\n',
    'worktree.include',
    '.env, *.{a,b}',
    'worktree.include = [".env", "*.{a,b}"] # 😀\n',
  ],
  ['# 😀\nworktree.include = ["a"]', 'worktree.include', '', '# 😀\nworktree.include = []'],
  ['[git]\r\n', 'git.default_branch', 'a', '[git]\r\ndefault_branch = "a"\r\n'],
  [
    '',
    'agents."v1.2".command',
    '["sh", "a b"]',
    '[agents."v1.2"]\nharness = "command"\ncommand = ["sh", "a b"]\n',
  ],
  [
    '',
    'agents.claude-code.command',
    'npx claude',
    '[agents.claude-code]\ncommand = ["npx", "claude"]\n',
  ],
  ['docker.pids = 0\ndocker.cpus = 0', 'docker.pids', '1', 'docker.pids = 1\ndocker.cpus = 0'],
])('in %j sets %s to %j', (text, key, value, expected) => {
  expect(setKey(text, key, value)).toBe(expected);
});

it.each([
  ['', 'runner.typ', 'host', 'unknown_setting', 'Did you mean runner.type?'],
  ['', 'runer.type', 'host', 'unknown_setting', 'Did you mean runner.type?'],
  ['', '', 'a', 'unknown_setting', 'unknown key'],
  ['', 'docker.build_args', 'a', 'unknown_setting', 'docker.build_args.KEY'],
  ['', 'runner.type', 'vm', 'invalid_config', '"docker", "podman", "host"'],
  ['runner.type = "x"', 'runner.type', 'vm', 'invalid_config', '"docker", "podman", "host"'],
  ['', 'docker.pids', '', 'invalid_config', 'whole number'],
  ['', 'agent.agent_id', 'other', 'invalid_config', 'must be a profile'],
  ['', 'worktree.include', '[a]', 'invalid_config', 'must be a list'],
  ['runner = 1', 'runner.type', 'host', 'invalid_config', 'not valid TOML'],
  ['\noops', 'runner.type', 'host', 'invalid_config', 'line 2'],
])('in %j refuses to set %j to %j', (text, key, value, code, message) => {
  expect(() => setKey(text, key, value)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(message) }),
  );
});

it('writes any text so that it reads back the same', () => {
  const text = fc.string({ unit: 'binary' }).filter((value) => !value.includes('\0'));
  const property = fc.property(fc.oneof(text, fc.constant('"\n[runner]\\\x7f')), (value) => {
    const { config } = parseConfig(setKey('[git]\n', 'docker.build_args.A', value));
    expect(config.docker.build_args.A).toBe(value);
  });
  fc.assert(property, { seed: 1 });
});
