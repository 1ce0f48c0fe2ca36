import type { Detection } from '../../shared/protocol/setup';
import type { SetupProposal } from './setup-proposal';
import { tomlLiteral } from './toml-edit';

export interface InitialChoices {
  defaultBranch: string;
  remote: string | null;
  forge?: Detection['forge'];
  runner: 'docker' | 'podman';
  setup: SetupProposal | null;
}

/** The lazy.toml that `lazy init` writes. */
export function renderInitialConfig(choices: InitialChoices): string {
  const { defaultBranch, remote, forge, runner, setup } = choices;
  const sections = [
    [
      '# Settings for lazy. An edit applies to the next operation.',
      '# `lazy config` lists every key with its value. lazy.toml.example says what each does,',
      '# and `lazy config --help` prints its path.',
    ],
    [
      '[git]',
      '# Tasks start from this branch and land on it.',
      `default_branch = ${tomlLiteral(defaultBranch)}`,
    ],
    remote === null
      ? []
      : [
          '[remote]',
          '# Fetched before a task starts.',
          `git_remote = ${tomlLiteral(remote)}`,
          ...forgeLines(forge),
        ],
    ['[runner]', '# Each task gets a container of its own.', `type = ${tomlLiteral(runner)}`],
    ['[automation]', ...setupLines(setup)],
    [
      '[worktree]',
      '# Ignored files to copy into each task. The agent can read them.',
      '# include = [".env.test"]',
    ],
  ];
  const written = sections.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return `${written.join('\n\n')}\n`;
}

function forgeLines(forge: InitialChoices['forge']): string[] {
  if (!forge) return [];
  if (forge.driver === null) {
    return [
      '# To submit tasks as pull requests, name the forge: github, gitlab or gitea (also for Forgejo).',
      '# driver = "gitlab"',
    ];
  }
  return [
    '# Tasks can be submitted to this forge as pull requests. "local" turns that off.',
    `driver = ${tomlLiteral(forge.driver)}`,
    '# With a forge, an accept also pushes the branch that it lands on.',
    '# push_on_accept = false',
  ];
}

function setupLines(setup: SetupProposal | null): string[] {
  const purpose = '# Installs dependencies before the first turn, and again when an input changes.';
  if (setup === null) return [purpose, '# setup = "make deps"', '# setup_inputs = ["Makefile"]'];
  const keys = [
    `setup = ${tomlLiteral(setup.command)}`,
    `setup_inputs = ${tomlLiteral(setup.inputs)}`,
  ];
  if (setup.needsTools.length === 0) return [purpose, ...keys];
  return [
    purpose,
    `# The default image lacks ${setup.needsTools.join(', ')}. Install what is missing in a`,
    '# Dockerfile.lazy that starts with `FROM lazy-runner`, then uncomment these two lines.',
    ...keys.map((line) => `# ${line}`),
  ];
}
