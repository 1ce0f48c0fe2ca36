import {
  copyFileSync,
  cpSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { readBuild } from '../home/build-info';
import { makePrivateFolder } from '../home/layout';
import { copiedSqliteDriver, installedSqliteDriver, SQLITE_FLAVOUR } from '../home/sqlite-driver';

/**
 * Copies the daemon, the supervisor and the dashboard into lazy's home, unless they are there, and
 * returns the folder. An update or an uninstall then cannot pull them from under a running daemon.
 */
export function installRuntime(home: string, bundles: string): string {
  const parent = join(home, 'runtime');
  const runtime = join(parent, `${readBuild(bundles).hash}-${SQLITE_FLAVOUR}`);
  if (existsSync(join(runtime, 'daemon.mjs'))) return runtime;

  const installed = installedSqliteDriver(bundles);
  makePrivateFolder(parent);
  const draft = mkdtempSync(join(parent, '.draft-'));
  try {
    for (const name of readdirSync(bundles)) {
      if (/^(daemon.*\.[cm]js|supervisor\.js|(build|prompts)\.json)$/.test(name)) {
        copyFileSync(join(bundles, name), join(draft, name));
      }
    }
    linkFiles(join(bundles, 'web'), join(draft, 'web'));
    const copy = copiedSqliteDriver(draft);
    cpSync(installed.lib, copy.lib, { recursive: true, dereference: true });
    copyFileSync(installed.binding, copy.binding);
    // A package.json further up must not decide how these files are read.
    writeFileSync(join(draft, 'package.json'), '{ "type": "commonjs" }\n');
    renameSync(draft, runtime);
  } catch (error) {
    // Unless another client got there first, with the same files.
    if (!existsSync(join(runtime, 'daemon.mjs'))) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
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
