import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';

export interface SetupProposal {
  command: string;
  /** The files whose change calls for running it again. */
  inputs: string[];
  /** The programs that it needs and the default image lacks. */
  needsTools: string[];
}

interface Installer {
  /** Any one of them shows that the project uses this installer. */
  locks: string[];
  manifest?: string;
  command: string;
  needsTool?: string;
}

const YARN_CLASSIC = 'corepack yarn install --frozen-lockfile';
const YARN_BERRY = 'corepack yarn install --immutable';

/** One installer is taken from each ecosystem: the first whose lock file is there. */
const ECOSYSTEMS: Installer[][] = [
  [
    // Through corepack, since `corepack enable` has to write where only root may.
    { locks: ['pnpm-lock.yaml'], command: 'corepack pnpm install --frozen-lockfile' },
    { locks: ['yarn.lock'], command: YARN_CLASSIC },
    {
      locks: ['bun.lock', 'bun.lockb'],
      command: 'bun install --frozen-lockfile',
      needsTool: 'bun',
    },
    { locks: ['npm-shrinkwrap.json', 'package-lock.json'], command: 'npm ci' },
  ].map((installer) => ({ ...installer, manifest: 'package.json' })),
  [
    {
      locks: ['uv.lock'],
      manifest: 'pyproject.toml',
      command: 'uv sync --frozen',
      needsTool: 'uv',
    },
    {
      locks: ['poetry.lock'],
      manifest: 'pyproject.toml',
      command: 'poetry install --no-interaction',
      needsTool: 'poetry',
    },
    {
      locks: ['Pipfile.lock'],
      manifest: 'Pipfile',
      command: 'pipenv sync --dev',
      needsTool: 'pipenv',
    },
    {
      locks: ['requirements.txt'],
      // The folder ignores itself, so it is never committed where the project does not ignore it.
      command:
        "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install -r requirements.txt",
    },
  ],
  [
    {
      locks: ['Cargo.lock'],
      manifest: 'Cargo.toml',
      command: 'cargo fetch --locked',
      needsTool: 'cargo',
    },
  ],
  [
    {
      locks: ['go.sum', 'go.mod'],
      manifest: 'go.mod',
      command: 'go mod download',
      needsTool: 'go',
    },
  ],
  [
    {
      locks: ['Gemfile.lock'],
      manifest: 'Gemfile',
      command: 'bundle install',
      needsTool: 'bundle',
    },
  ],
  [
    {
      locks: ['composer.lock'],
      manifest: 'composer.json',
      command: 'composer install --no-interaction',
      needsTool: 'composer',
    },
  ],
];

/** A command that installs the project's dependencies, judged by the lock files in its root. */
export async function proposeSetup(root: string): Promise<SetupProposal | null> {
  const entries = await readdir(root, { withFileTypes: true });
  const files = new Set(entries.filter((entry) => entry.isFile()).map(({ name }) => name));
  const declared = files.has('package.json') ? await declaredInstaller(root) : undefined;

  const installers = ECOSYSTEMS.flatMap((ecosystem) => {
    const found = ecosystem.filter(({ locks }) => locks.some((lock) => files.has(lock)));
    const named = found.find(({ command }) => command.split(' ').includes(declared ?? ''));
    return named ?? found[0] ?? [];
  });
  if (installers.length === 0) return null;

  const commands = installers.map(async ({ command }) =>
    command === YARN_CLASSIC && (await isYarnBerry(root)) ? YARN_BERRY : command,
  );
  const inputs = installers.flatMap(({ manifest, locks }) => [manifest ?? [], locks].flat());
  return {
    command: (await Promise.all(commands)).join(' && '),
    inputs: [...new Set(inputs)].filter((name) => files.has(name)),
    needsTools: installers.flatMap(({ needsTool }) => needsTool ?? []),
  };
}

/** Settles which lock file counts when a change of installer left an old one behind. */
async function declaredInstaller(root: string): Promise<string | undefined> {
  const manifest = await readStart(join(root, 'package.json'));
  return /"packageManager"\s*:\s*"(\w+)@/.exec(manifest)?.[1];
}

async function isYarnBerry(root: string): Promise<boolean> {
  return /^__metadata:/m.test(await readStart(join(root, 'yarn.lock')));
}

/** A lock file can be many megabytes. */
async function readStart(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(64 * 1024) });
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file.close();
  }
}
