import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { pickEnvironment } from '../../server/home/pick-environment';
import { installedSqliteDriver } from '../../server/home/sqlite-driver';
import { sandbox, writeFiles } from '../support/sandbox';

const CHECKOUT = resolve(import.meta.dirname, '../..');
const OLD_SQLITE = 'node_modules/better-sqlite3-node20';
const BINDING = 'build/Release/better_sqlite3.node';

/** The playground's git log: three accepted tasks on top of the sample's first commit. */
const GIT_LOG = /\$ git log .*\n(?:[0-9a-f]{7,} .+\n(?: .+\n)+){4}/;

const REGISTRY_VARIABLES = [
  ...['registry', 'cache', 'cafile', 'userconfig', 'globalconfig', 'nodedir']
    .map((setting) => `npm_config_${setting}`)
    .concat('http_proxy', 'https_proxy', 'no_proxy')
    .flatMap((name) => [name, name.toUpperCase()]),
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
];

describe('installing lazy', { timeout: 900_000 }, () => {
  it('packs only the bundles and the docs, and the tarball runs the playground', async () => {
    const { source, npm, installGlobally, playground } = freshCopy();
    writeFiles(source, { '.env': 'TOKEN=made-up\n', 'server/README.md': 'Not for the package\n' });

    const [packed] = JSON.parse((await npm(source, 'pack', '--json')).stdout);
    const paths: string[] = packed.files.map((file: { path: string }) => file.path);
    const allowed =
      /^(dist\/(web\/)?[^/]+|docs\/.+|README\.md|CHANGELOG\.md|LICENSE|lazy\.toml\.example|package\.json)$/;
    expect(paths.filter((path) => !allowed.test(path))).toEqual([]);
    expect(paths).toEqual(
      expect.arrayContaining([
        'LICENSE',
        'lazy.toml.example',
        'docs/configuration.md',
        'dist/web/app.js',
      ]),
    );

    const installed = await installGlobally(join(source, packed.filename));
    rmSync(source, { recursive: true });
    expect(await playground()).toMatch(GIT_LOG);

    const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    const zodLicence = readFileSync(join(CHECKOUT, 'node_modules/zod/LICENSE'), 'utf8');
    expect(notices).toContain(zodLicence.trim());
  });

  it('installs from a git URL, and runs the playground', async () => {
    const { source, installGlobally, playground } = freshCopy();
    await installGlobally('--install-links', `git+${pathToFileURL(source)}`);
    rmSync(source, { recursive: true });
    expect(await playground()).toMatch(GIT_LOG);
  });

  it('runs the playground with npm start, and later installs only what is missing', async () => {
    const { source, git, npm } = freshCopy();
    const first = await npm(source, 'start');
    expect(first.stderr).toContain('Installing the npm packages');
    expect(first.stdout).toMatch(GIT_LOG);

    const second = await npm(source, 'start', '--', '--help');
    expect(second.stderr).not.toContain('Installing');
    expect(second.stdout).toContain('Usage: lazy playground');

    // As if the lock file had moved on to another version of one package.
    const manifest = 'node_modules/commander/package.json';
    const locked = readFileSync(join(source, manifest), 'utf8');
    writeFiles(source, { [manifest]: JSON.stringify({ ...JSON.parse(locked), version: '1.0.0' }) });
    const sqliteChangedAt = () => statSync(installedSqliteDriver(source).binding).ctimeMs;
    const before = sqliteChangedAt();
    await npm(source, 'start', '--', '--help');
    expect(readFileSync(join(source, manifest), 'utf8')).toBe(locked);
    expect(sqliteChangedAt()).toBe(before);
    expect(git('status', '--porcelain')).toBe('');
  });
});

describe('the lock file', () => {
  const { packages } = JSON.parse(readFileSync(join(CHECKOUT, 'package-lock.json'), 'utf8'));

  it('holds no download addresses', () => {
    expect(Object.keys(packages).filter((path) => 'resolved' in packages[path])).toEqual([]);
  });

  it('keeps npm ci from running node-gyp for the SQLite that comes compiled', () => {
    const remedy =
      'npm drops this when it rewrites package-lock.json. Put "gypfile": false back under "node_modules/better-sqlite3"';
    expect(packages['node_modules/better-sqlite3'].gypfile, remedy).toBe(false);
  });
});

/** The working tree, uncommitted changes included, as a repository with nothing installed. */
function freshCopy() {
  const box = sandbox();
  const { root: source, git } = box.repository({ name: 'source', files: {} });
  const listing = box.gitIn(CHECKOUT)(
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const path of listing.split('\0').filter(Boolean)) {
    if (existsSync(join(CHECKOUT, path))) cpSync(join(CHECKOUT, path), join(source, path));
  }
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Copy the working tree');

  const prefix = join(box.folder, 'prefix');
  const env = {
    ...box.env,
    PATH: `${dirname(process.execPath)}:${withoutProjectPrograms(process.env.PATH ?? '')}`,
    npm_config_userconfig: join(homedir(), '.npmrc'),
    npm_config_cache: join(homedir(), '.npm'),
    ...pickEnvironment(process.env, REGISTRY_VARIABLES),
    npm_config_prefer_offline: 'true',
    npm_config_better_sqlite3_local_prebuilds: offerCompiledSqlite(box.folder),
  };
  const run = promisify(execFile);
  const npm = (cwd: string, ...args: string[]) => run('npm', args, { cwd, env });

  return {
    source,
    git,
    npm,
    async installGlobally(...args: string[]) {
      await npm(box.home, 'install', '--global', '--prefix', prefix, ...args);
      return join(prefix, 'lib/node_modules/lazy-orchestrator');
    },
    async playground() {
      const options = { cwd: box.home, env: box.env };
      return (await run(join(prefix, 'bin/lazy'), ['playground'], options)).stdout;
    },
  };
}

/** `npm test` puts the checkout's tools on PATH, where they would hide one that is not installed. */
function withoutProjectPrograms(path: string) {
  return path
    .split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':');
}

/** Saves each install the minutes of compiling: prebuild-install looks in this folder first. */
function offerCompiledSqlite(parent: string) {
  const folder = join(parent, 'prebuilds');
  mkdirSync(folder);
  const module = join(CHECKOUT, OLD_SQLITE);
  if (!existsSync(join(module, BINDING))) return folder;
  const { version } = JSON.parse(readFileSync(join(module, 'package.json'), 'utf8'));
  const target = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const archive = join(folder, `better-sqlite3-v${version}-${target}.tar.gz`);
  execFileSync('tar', ['-czf', archive, '-C', module, BINDING]);
  return folder;
}
