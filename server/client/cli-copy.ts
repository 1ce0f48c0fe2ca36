import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { readBuild } from '../home/build-info';
import { exampleConfigPath } from '../home/example-config';
import { installedSqliteDriver, SQLITE_FLAVOUR } from '../home/sqlite-driver';
import { installFolder } from './install-folder';

/**
 * Copies the CLI, with all that it needs to start a daemon, into lazy's home, and returns the
 * folder of the copy's bundles. An editor deletes an extension's folder when it updates it.
 */
export function copyCli(home: string, bundles: string): string {
  const copy = join(home, 'cli', `${readBuild(bundles).hash}-${SQLITE_FLAVOUR}`);
  installFolder(copy, join('dist', 'cli.js'), (draft) => {
    const { lib, binding } = installedSqliteDriver(bundles);
    const driver = dirname(lib);
    const options = { recursive: true, dereference: true };
    const filter = (path: string): boolean => path !== join(bundles, 'extension.js');
    cpSync(bundles, join(draft, 'dist'), { ...options, filter });
    const example = exampleConfigPath(bundles);
    if (existsSync(example)) cpSync(example, exampleConfigPath(join(draft, 'dist')), options);
    for (const path of [join(driver, 'package.json'), lib, binding]) {
      cpSync(path, join(draft, 'node_modules', basename(driver), relative(driver, path)), options);
    }
  });
  return join(copy, 'dist');
}

/** Removes every copy but those whose bundles are named. */
export function removeCliCopies(home: string, spared: readonly string[]): void {
  const parent = join(home, 'cli');
  for (const name of existsSync(parent) ? readdirSync(parent) : []) {
    const copy = join(parent, name);
    if (name.startsWith('.') || spared.includes(join(copy, 'dist'))) continue;
    rmSync(copy, { recursive: true, force: true });
  }
}
