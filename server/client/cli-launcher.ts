import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { readBuild } from '../home/build-info';
import { errorCode } from '../home/error-code';
import { lazyHome } from '../home/lazy-home';
import { replaceFile } from '../home/replace-file';
import { copyCli, removeCliCopies } from './cli-copy';
import { isNewer } from './versions';

const HEADER =
  '#!/bin/sh\n# Written by the lazy extension for VS Code, which keeps it up to date: ';
const MAX_LAUNCHER_BYTES = 64 * 1024;

/** What a launcher runs. */
interface Target {
  node: string;
  bundles: string;
}

export interface InstalledLauncher {
  path: string;
  isOnPath: boolean;
  /** Another program of this name, which a shell finds first. */
  hiddenBy: string | null;
}

/** Writes a `lazy` script in the user's own bin folder. It needs no Node but the caller's. */
export function installLauncher(bundles: string, env: NodeJS.ProcessEnv): InstalledLauncher {
  const searched = (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => folder !== '')
    .map((folder) => resolve(folder, 'lazy'));
  const places = placesFor(env);
  const path =
    places.find((place) => targetOf(place) !== null) ??
    places.find((place) => searched.includes(place)) ??
    places[0];
  writing(path, () => {
    if (lstatSync(path, { throwIfNoEntry: false }) !== undefined && targetOf(path) === null) {
      throw new Refusal(
        'launcher_taken',
        `${path} is there already, and is not this extension's.`,
        {
          next: 'It was left as it is. If you no longer need it, remove it and install the command again.',
        },
      );
    }
    write(path, bundles, env);
  });
  const isOnPath = searched.includes(path);
  const earlier = isOnPath ? searched.slice(0, searched.indexOf(path)) : searched;
  const hiddenBy = earlier.find((other) => existsSync(other) && targetOf(other) === null) ?? null;
  return { path, isOnPath, hiddenBy };
}

/** Brings an installed launcher up to date with these bundles and this Node. It installs none. */
export function refreshLauncher(bundles: string, env: NodeJS.ProcessEnv): void {
  for (const path of placesFor(env)) {
    const target = targetOf(path);
    if (target === null || (existsSync(target.node) && isCurrent(target, bundles))) continue;
    writing(path, () => write(path, bundles, env));
  }
}

/** Returns the paths that it removed. Another's file of the same name stays. */
export function uninstallLauncher(env: NodeJS.ProcessEnv): string[] {
  const paths = placesFor(env).filter((path) => targetOf(path) !== null);
  for (const path of paths) writing(path, () => rmSync(path));
  removeCliCopies(lazyHome(env), []);
  return paths;
}

function placesFor(env: NodeJS.ProcessEnv): [string, string] {
  const user = env.HOME ?? homedir();
  return [join(user, '.local', 'bin', 'lazy'), join(user, 'bin', 'lazy')];
}

function write(path: string, bundles: string, env: NodeJS.ProcessEnv): void {
  const home = lazyHome(env);
  const before = targetOf(path);
  const copy = before && isCurrent(before, bundles) ? before.bundles : copyCli(home, bundles);
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, script({ node: process.execPath, bundles: copy }), 0o755);
  // A command that began before this may still be using the last copy.
  removeCliCopies(home, [copy, before?.bundles ?? copy]);
}

/** An older editor on the same machine does not downgrade the command. */
function isCurrent(target: Target, bundles: string): boolean {
  return (
    existsSync(join(target.bundles, 'cli.js')) &&
    !isNewer(readBuild(bundles), readBuild(target.bundles))
  );
}

function script(target: Target): string {
  return `${HEADER}${JSON.stringify(target)}
node=${shellQuote(target.node)}
cli=${shellQuote(join(target.bundles, 'cli.js'))}
[ -x "$node" ] || node=$(command -v node)
if [ -z "$node" ] || [ ! -f "$cli" ]; then
  echo "error: VS Code or lazy's files have moved. Open VS Code once, and it repairs this command." >&2
  exit 1
fi
ELECTRON_RUN_AS_NODE=1 exec "$node" "$cli" "$@"
`;
}

/** Null unless the file is a launcher that this code wrote. */
function targetOf(path: string): Target | null {
  try {
    const stats = lstatSync(path);
    if (!stats.isFile() || stats.size > MAX_LAUNCHER_BYTES) return null;
    const text = readFileSync(path, 'utf8');
    if (!text.startsWith(HEADER)) return null;
    const line = text.slice(HEADER.length).split('\n', 1).join('');
    const { node, bundles } = JSON.parse(line) as Partial<Target>;
    return typeof node === 'string' && typeof bundles === 'string' ? { node, bundles } : null;
  } catch {
    // Missing, unreadable or rewritten: in each case it is not ours to touch.
    return null;
  }
}

function writing(path: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    const code = errorCode(error);
    if (error instanceof Refusal || code === undefined) throw error;
    throw new Refusal('launcher_unwritable', `lazy cannot change ${path} (${code}).`, {
      next: "Check that its folder and lazy's home are yours, and that the disk has room.",
    });
  }
}
