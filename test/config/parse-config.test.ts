import fc from 'fast-check';
import { expect, it } from 'vitest';
import { dotted } from '../../server/config/key-path';
import { knownSettings } from '../../server/config/known-keys';
import { parseConfig } from '../../server/config/parse-config';

it.each([
  ['docker.memory = "4g"', { docker: { memory: 4 * 1024 ** 3 } }],
  ['docker.memory = "1.5 GiB"', { docker: { memory: 1.5 * 1024 ** 3 } }],
  ['docker.memory = "512MB"', { docker: { memory: 512 * 1024 ** 2 } }],
  ['docker.build_args = { A = 1, B = true }', { docker: { build_args: { A: '1', B: 'true' } } }],
  ['agent.effort = "ｈｉｇｈ"', { agent: { effort: 'high' } }],
  ['agent.effort = "HIGH "', { agent: { effort: 'high' } }],
  ['git.default_branch_prefix = "team/lazy/"', { git: { default_branch_prefix: 'team/lazy' } }],
  ["git.commit_template = '{goal}\\n\\n{code}'", { git: { commit_template: '{goal}\n\n{code}' } }],
  ['agents.claude-code.model = "opus"', { agents: { 'claude-code': { harness: 'claude-code' } } }],
  ['proxy.policy.egress_allowlist = ["*", "*.a.test", "a.test:8443", "::1", "127.0.0.1"]', {}],
])('reads %s', (text, config) => {
  expect(parseConfig(text)).toMatchObject({ config, errors: [], warnings: [] });
});

it('takes blank text for an optional key as unset', () => {
  const { config, errors } = parseConfig('automation.setup = " "');
  expect([config.automation.setup, errors]).toEqual([undefined, []]);
});

it.each([
  [
    '\n[runner]\ntype = "vm"',
    3,
    'runner.type is "vm". It must be one of "docker", "podman", "host".',
  ],
  ['runner = "host"', 1, 'runner is "host". It must be a table, written [runner].'],
  ['[[runner]]\ntype = "host"', 1, 'runner is a list. It must be a table'],
  ['docker.memory = 4', 1, 'a size of 6m or more'],
  ['docker.pids = 99999999999999999999', 1, 'a whole number above 0'],
  ['daemon.auto_resume = "false"', 1, 'true or false, without quotes'],
  ['automation.setup_timeout = 9999999', 1, 'up to 2147483'],
  ['git.default_branch_prefix = "a..b"', 1, 'a name that git accepts'],
  ['remote.git_remote = "--upload-pack=x"', 1, 'a name that git accepts'],
  ['worktree.include = [\n"a",\n"../b",\n]', 3, 'worktree.include has "../b"'],
  ['proxy.policy.egress_allowlist = ["https://a.test"]', 1, 'no scheme or path'],
  ['agent.agent_id = "nobody"', 1, '", or a new [agents.NAME] table'],
  ['[agent.by_type]\nfix = "fast"', 2, 'agent.by_type.fix is "fast". It must be a profile'],
  ['\n[agents.a]\nmodel = "m"', 2, 'agents.a.harness is missing'],
  ['agent.agent_id = "a"\n[agents.a]\nharness = "other"', 3, 'one of "claude-code", "'],
  ['[agents.a]\nharness = "command"', 1, 'agents.a.command is missing'],
  ['[agents.a]\nharness = "command"\ncommand = "sh a"', 3, 'a list of the program'],
  ['[agents."a b"]\nharness = "claude-code"', 1, 'agents."a b" has a name that cannot be used'],
  ['[agents.claude-code.env]\nA-B = "c"', 2, 'has a name that cannot be used'],
  ['agents.claude-code.endpoint = "localhost:1"', 1, 'an http:// or https:// address'],
  ['[runner]\ntype = “host”', 2, 'the line that sets type is not valid TOML: it has curly quotes'],
  ['[runner]\ntype = "host”', 2, 'curly quotes'],
  ['[runner]\ntype =\u00a0"host"', 2, 'non-breaking'],
  ['[runner]\ntype = host', 2, 'text needs quotes'],
  ['[runner]\ntype: "host"', 2, 'joined by ='],
  ['daemon.auto_resume = False', 1, 'write true or false'],
  ['storage.external_path = "C:\\store"', 1, 'use single quotes'],
  ['<<<<<<< HEAD\ndocker.pids = 1\n=======', 1, 'git conflict'],
  ['```toml\n[docker]\n```', 1, 'Markdown fence'],
  ['docker.pids = "600"', 1, 'without quotes'],
  ['[docker]\n[docker]', 2, 'redefine'],
])('explains %j', (text, line, message) => {
  expect(parseConfig(text).errors).toMatchObject([
    { line, message: expect.stringContaining(message) },
  ]);
});

it.each(['credential = "sk-ant-hush"', 'endpoint = "https://me:hush@a.test"', 'env.A = hush'])(
  'does not repeat the secret in %s',
  (line) => {
    const { errors } = parseConfig(`[agents.claude-code]\n${line}`);
    expect(errors).toMatchObject([{ message: expect.not.stringContaining('hush') }]);
  },
);

it.each([
  ['[runner]\ntpye = "host"', 'line 2: unknown key runner.tpye. Did you mean runner.type?'],
  ['[Runner]\ntype = "host"', 'line 1: unknown key Runner. Did you mean runner?'],
  [
    'docker.idleTimeout = 5',
    'line 1: unknown key docker.idleTimeout. Did you mean docker.idle_timeout?',
  ],
  ['docker.network = "none"', 'line 1: unknown key docker.network. Did you mean runner.network?'],
  [
    'agent.by_type.fixx = "a"',
    'line 1: unknown key agent.by_type.fixx. Did you mean agent.by_type.fix?',
  ],
  ['automation.weather = "a"', 'line 1: unknown key automation.weather.'],
  ['[weather]\nmode = "off"', 'line 1: unknown key weather.'],
  ['constructor.name = 1', 'line 1: unknown key constructor.'],
  ['__proto__.runner = 1', 'line 1: unknown key __proto__.'],
])('warns of %j', (text, warning) => {
  expect(parseConfig(text)).toMatchObject({ errors: [], warnings: [`lazy.toml, ${warning}`] });
});

it('takes two protected branches in one pair of quotes as an error', () => {
  const { errors } = parseConfig('[protection]\nprotected_branches = ["main,dev"]');
  expect(errors).toMatchObject([{ line: 2, message: expect.stringContaining('commas') }]);
});

it.each([
  ['[automation]\naccept-check = "make"', 'automation.accept_check'],
  ['[automaton]\naccept_check = "make"', 'automation.accept_check'],
  ['[daemon]\naccept_check = "make"', 'automation.accept_check'],
  ['[protection]\nprotected_branch = ["main"]', 'protection.protected_branches'],
  ['[Protection]\nprotected_tasks = ["epic"]', 'protection.protected_tasks'],
  ['[permissions]\nprotectd = ["test/*"]', 'permissions.protected'],
  ['[protect]\nprotected_branches = ["main"]', 'protection.protected_branches'],
  ['[proxy.policy]\negress_alowlist = ["a.test"]', 'proxy.policy.egress_allowlist'],
  ['[proxy.policy]\negress_whitelist = ["a.test"]', 'proxy.policy.egress_allowlist'],
  ['[proxy]\negres_allowlist = ["a.test"]', 'proxy.policy.egress_allowlist'],
  ['[policy]\negress_allowlist = ["a.test"]', 'proxy.policy.egress_allowlist'],
  ['[proxi.policy]\negress_allowlist = ["a.test"]', 'proxy.policy.egress_allowlist'],
])('takes %j as an error, since work would land unguarded', (text, meant) => {
  expect(parseConfig(text)).toMatchObject({
    errors: [{ line: 2, message: expect.stringContaining(`Did you mean ${meant}?`) }],
    warnings: [],
  });
});

it('takes a guard that was added under a [[table]] as an error', () => {
  const text = '[[sidecars]]\nname = "db"\nimage = "db"\negress_allowlist = ["a.test"]';
  expect(parseConfig(text)).toMatchObject({ errors: [{ line: 4 }], warnings: [] });
});

it('only warns of a slip for a guard that is set as well', () => {
  expect(parseConfig('[automation]\naccept_check = "a"\naccept_check2 = "b"')).toMatchObject({
    errors: [],
    warnings: [expect.stringContaining('accept_check2')],
  });
});

it('always gives a whole config, and keeps a valid key, whatever the other lines say', () => {
  const keys = knownSettings(['a', 'claude-code'])
    .filter(({ path }) => path[0] !== 'storage')
    .flatMap(({ path }) => [dotted(path), dotted(path.slice(0, -1)), `${dotted(path)}.x`]);
  const values = [
    '1',
    '-1',
    'nan',
    '""',
    '"command"',
    '[]',
    '[[1]]',
    '[{a=1}]',
    '{}',
    '2020-01-01',
  ];
  const line = fc.tuple(fc.constantFrom(...keys), fc.constantFrom(...values));
  const property = fc.property(fc.array(line), (lines) => {
    const text = ['storage.external_path = "kept"', ...lines.map((pair) => pair.join(' = '))];
    expect(parseConfig(text.join('\n')).config.storage.external_path).toBe('kept');
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it('each error and warning comes with its line, for marking it in the file', () => {
  expect(parseConfig('[runner]\ntype = "vm"\nnetwrok = "open"\n').diagnostics).toEqual([
    { severity: 'error', line: 2, message: expect.stringMatching(/^runner\.type is "vm"/) },
    { severity: 'warning', line: 3, message: expect.stringContaining('runner.network?') },
  ]);
  expect(parseConfig('\n[runner\n').diagnostics).toMatchObject([{ severity: 'error', line: 2 }]);
});

it('warns of a fallback for a profile that does not exist', () => {
  const fallback = (agents: string) =>
    `[[proxy.fallback]]\nendpoint = "https://a.test"\nagents = [${agents}]\n`;
  const text = `${fallback('"codex", "own"')}${fallback('"pi", "codx"')}[agents.own]\nharness = "pi"`;
  expect(parseConfig(text)).toMatchObject({
    errors: [],
    warnings: [expect.stringContaining('line 6: proxy.fallback.agents has "codx", which is no')],
  });
});
