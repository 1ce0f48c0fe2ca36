import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Refusal } from '../../shared/refusal';

/** A copy of better-sqlite3: its JavaScript, and the native part for this Node. */
export interface SqliteDriver {
  lib: string;
  binding: string;
}

/** Version 13 needs Node-API 10, and crashes on Node 20, which has 9. */
const USES_NODE_API = Number(process.versions.napi) >= 10;

/** Differs between two Nodes that cannot load the same native part. */
export const SQLITE_FLAVOUR = `${process.arch}-${USES_NODE_API ? 'napi' : process.versions.modules}`;

/** The driver among the packages that are installed for the code in `folder`. */
export function installedSqliteDriver(folder: string): SqliteDriver {
  const require = createRequire(join(folder, 'index.js'));
  const name = USES_NODE_API ? 'better-sqlite3' : 'better-sqlite3-node20';
  const root = require.resolve
    .paths(name)
    ?.map((modules) => join(modules, name))
    .find((candidate) => existsSync(join(candidate, 'package.json')));
  if (root !== undefined) {
    const prebuilt = USES_NODE_API
      ? (require(join(root, 'lib', 'binding.js')) as PrebuildFinder).getPrebuildPath()
      : null;
    const binding = prebuilt ?? join(root, 'build', 'Release', 'better_sqlite3.node');
    if (existsSync(binding)) return { lib: join(root, 'lib'), binding };
  }
  throw new Refusal(
    'sqlite_missing',
    `lazy's SQLite module (${name}) is not installed for Node ${process.versions.node}.`,
    {
      next: USES_NODE_API
        ? `Install lazy again; its copy in ${dirname(folder)} is incomplete.`
        : 'Use Node 22 or later, or install lazy again with install scripts allowed and python3, make and a C++ compiler at hand.',
    },
  );
}

/** The driver that the launcher copied beside the daemon. */
export function copiedSqliteDriver(runtime: string): SqliteDriver {
  return { lib: join(runtime, 'sqlite'), binding: join(runtime, 'sqlite.node') };
}

interface PrebuildFinder {
  getPrebuildPath(): string | null;
}
