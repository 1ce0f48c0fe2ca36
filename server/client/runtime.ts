import { copyFileSync, cpSync, existsSync, linkSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readBuild } from '../home/build-info';
import { copiedSqliteDriver, installedSqliteDriver, SQLITE_FLAVOUR } from '../home/sqlite-driver';
import { installFolder } from './install-folder';

/**
 * Copies the daemon, the supervisor and the dashboard into lazy's home, unless they are there, and
 * returns the folder. An update or an uninstall then cannot pull them from under a running daemon.
 */
export function installRuntime(home: string, bundles: string): string {
  const runtime = join(home, 'runtime', `${readBuild(bundles).hash}-${SQLITE_FLAVOUR}`);
  installFolder(runtime, 'daemon.mjs', (draft) => {
    const installed = installedSqliteDriver(bundles);
    for (const name of readdirSync(bundles)) {
      if (/^(daemon.*\.[cm]js|supervisor\.js|(build|prompts)\.json)$/.test(name)) {
        copyFileSync(join(bundles, name), join(draft, name));
      }
    }
    linkFiles(join(bundles, 'web'), join(draft, 'web'));
    const copy = copiedSqliteDriver(draft);
    cpSync(installed.lib, copy.lib, { recursive: true, dereference: true });
    copyFileSync(installed.binding, copy.binding);
  });
  return runtime;
}

/** The dashboard is many megabytes, and a hard link outlives an update as well as a copy does. */
function linkFiles(from: string, to: string): void {
  mkdirSync(to);
  for (const name of existsSync(from) ? readdirSync(from) : []) {
    try {
      linkSync(join(from, name), join(to, name));
    } catch {
      // Another file system, or another user's files.
      copyFileSync(join(from, name), join(to, name));
    }
  }
}
