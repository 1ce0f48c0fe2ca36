import { expect, it } from 'vitest';
import { parseConfig } from '../../server/config/parse-config';
import { proposeSetup } from '../../server/config/setup-proposal';
import { renderInitialConfig } from '../../server/config/template';
import { temporaryFolder, writeFiles } from '../support/sandbox';

function proposalFor(files: Record<string, string>) {
  const root = temporaryFolder();
  writeFiles(root, files);
  return proposeSetup(root);
}

it.each([
  [{ 'package-lock.json': '' }, 'npm ci', []],
  [{ 'pnpm-lock.yaml': '', 'package-lock.json': '' }, 'corepack pnpm install', []],
  [
    { 'yarn.lock': '', 'package-lock.json': '', 'package.json': '{"packageManager": "npm@11"}' },
    'npm ci',
    [],
  ],
  [{ 'yarn.lock': '# yarn lockfile v1' }, 'yarn install --frozen-lockfile', []],
  [{ 'yarn.lock': '# Generated\n\n__metadata:\n' }, 'yarn install --immutable', []],
  [{ 'bun.lockb': '' }, 'bun install', ['bun']],
  [{ 'uv.lock': '', 'requirements.txt': '' }, 'uv sync', ['uv']],
  [{ 'poetry.lock': '' }, 'poetry install', ['poetry']],
  [{ 'Pipfile.lock': '' }, 'pipenv sync', ['pipenv']],
  [{ 'requirements.txt': '' }, 'pip install -r requirements.txt', []],
  [{ 'Cargo.lock': '' }, 'cargo fetch', ['cargo']],
  [{ 'Gemfile.lock': '' }, 'bundle install', ['bundle']],
  [{ 'composer.lock': '' }, 'composer install', ['composer']],
])('proposes a set-up for %j', async (files, command, needsTools) => {
  expect(await proposalFor(files)).toMatchObject({
    command: expect.stringContaining(command),
    needsTools,
  });
});

it('joins the set-ups of several ecosystems', async () => {
  const files = { 'package.json': '{', 'package-lock.json': '', 'go.mod': '', 'go.sum': '' };
  expect(await proposalFor(files)).toEqual({
    command: 'npm ci && go mod download',
    inputs: ['package.json', 'package-lock.json', 'go.mod', 'go.sum'],
    needsTools: ['go'],
  });
});

it('proposes nothing without a lock file', async () => {
  expect(await proposalFor({ 'package.json': '{}', 'yarn.lock/file': '' })).toBeNull();
});

it('writes what was detected as a valid file', async () => {
  const setup = await proposalFor({ 'requirements.txt': '' });
  const text = renderInitialConfig({
    defaultBranch: 'rél/"1"',
    remote: 'up',
    runner: 'podman',
    setup,
  });
  expect(parseConfig(text)).toMatchObject({
    errors: [],
    warnings: [],
    config: {
      git: { default_branch: 'rél/"1"' },
      remote: { git_remote: 'up' },
      runner: { type: 'podman' },
      automation: { setup: setup?.command, setup_inputs: ['requirements.txt'] },
    },
  });
});

it('comments out a set-up whose tools the image lacks', async () => {
  const setup = await proposalFor({ 'Cargo.lock': '' });
  const text = renderInitialConfig({
    defaultBranch: 'main',
    remote: null,
    runner: 'docker',
    setup,
  });
  expect(text).toMatch(/lacks cargo.*Dockerfile\.lazy.*\n# setup = "cargo fetch/s);
  expect(parseConfig(text).setKeys).toEqual(['git.default_branch', 'runner.type']);
});
