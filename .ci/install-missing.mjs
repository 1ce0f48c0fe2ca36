// Brings node_modules up to the lock file, and does nothing when it is there already.
// It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const OLD_SQLITE = join(root, 'node_modules/better-sqlite3-node20');
/** npm writes this last, so an install that was cut short has none. */
const INSTALL_RECORD = 'node_modules/.package-lock.json';

requireSupportedNode();
if (!hasLockedPackages()) installPackages();
// Making a package needs the bundler but no SQLite, which can take minutes to compile.
if (!process.argv.includes('--to-build') && !hasSqlite()) installOldSqlite();

function requireSupportedNode() {
  const oldest = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    fail(`lazy needs Node ${oldest} or later, and this is Node ${process.versions.node}.`);
  }
}

function hasLockedPackages() {
  if (!existsSync(join(root, INSTALL_RECORD))) return false;
  return Object.entries(readJson('package-lock.json').packages).every(([path, locked]) => {
    if (path === '') return true;
    const manifest = join(path, 'package.json');
    if (existsSync(join(root, manifest))) return readJson(manifest).version === locked.version;
    // Most optional packages are for other platforms. npm also drops one that fails to compile.
    return locked.optional === true && (join(root, path) !== OLD_SQLITE || hasSqlite());
  });
}

function installPackages() {
  console.error('Installing the npm packages');
  // `npm ci` starts from nothing, which would throw a compiled SQLite module away.
  const command = existsSync(join(root, INSTALL_RECORD)) ? ['install', '--no-save'] : ['ci'];
  // Under `npm install --global` and `npm pack --dry-run`, this npm inherits those settings.
  const here = ['--global=false', '--location=project', '--dry-run=false'];
  // No package needs its install script but the old SQLite, and only some Nodes need that.
  const what = ['--include=dev', '--include=optional', '--ignore-scripts'];
  npm(root, [...command, ...here, ...what, '--no-audit', '--no-fund'], 'The install failed.');
}

/** The same choice as server/home/sqlite-driver.ts makes. Version 13 comes already compiled. */
function hasSqlite() {
  if (Number(process.versions.napi) >= 10) return true;
  // Loading it also shows up a module that was compiled for another Node.
  const binding = join(OLD_SQLITE, 'build/Release/better_sqlite3.node');
  return spawnSync(process.execPath, ['--require', binding, '--eval', '0']).status === 0;
}

function installOldSqlite() {
  console.error(
    `Installing SQLite for Node ${process.versions.node} (once; a few minutes if it has to compile)`,
  );
  npm(
    OLD_SQLITE,
    ['run', 'install'],
    'SQLite could not be installed. Use Node 22.14 or later, or install python3, make and a C++ compiler.',
  );
}

/** Shows npm's output only if it fails. */
function npm(cwd, args, remedy) {
  const { status, error, stdout, stderr } = spawnSync('npm', [...args, '--loglevel=error'], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: Infinity,
  });
  if (status !== 0) fail(`${error?.message ?? stdout + stderr}\n${remedy}`);
}

function readJson(path) {
  return JSON.parse(readFileSync(join(root, path), 'utf8'));
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
