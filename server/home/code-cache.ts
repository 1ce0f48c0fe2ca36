// Runs a CommonJS bundle with V8's compiled form of it from an earlier run. Node does this by itself
// only from version 22.
import {
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { Script } from 'node:vm';

export interface CodeCache {
  folder: string;
  /** V8 compares only the source's length, so the build's hash has to tell the versions apart. */
  build: string;
}

export interface CompiledBundle {
  isCached: boolean;
  run: (require: (name: string) => unknown, module: { exports: unknown }) => void;
  /** Does nothing if the cache was there. What has run by then is in it too, so later is better. */
  save: () => void;
}

/** LAZY_CODE_CACHE lets homes that do not last share one folder. What is in it gets run. */
export function codeCacheFolder(env: NodeJS.ProcessEnv, usual: string): string {
  const named = env.LAZY_CODE_CACHE;
  // A relative path could lead into an agent's worktree.
  if (named === undefined || !isAbsolute(named)) return usual;
  try {
    const folder = realpathSync.native(named);
    const stats = statSync(folder);
    const isOwn = stats.uid === process.getuid?.() && (stats.mode & 0o022) === 0;
    return stats.isDirectory() && isOwn ? folder : usual;
  } catch {
    // Someone else could make a folder that is not there yet.
    return usual;
  }
}

export function compileBundle(path: string, name: string, cache: CodeCache): CompiledBundle {
  const file = join(
    cache.folder,
    `${name}-${cache.build}-${process.arch}-${process.versions.v8}.cache`,
  );
  const cachedData = readCache(file);
  const source = `(function (require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  let isSaved = cachedData !== undefined && script.cachedDataRejected !== true;
  return {
    isCached: isSaved,
    run(require, module) {
      (script.runInThisContext() as (...args: unknown[]) => void)(
        require,
        module,
        path,
        dirname(path),
      );
    },
    save() {
      if (!isSaved) writeCache(file, script);
      isSaved = true;
    },
  };
}

function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    // Without it the program is only slower.
    return undefined;
  }
}

function writeCache(file: string, script: Script): void {
  const draft = `${file}.${process.pid}`;
  try {
    // Until the first daemon has made the folder, no command leaves anything behind.
    if (!existsSync(dirname(file))) return;
    try {
      writeFileSync(draft, script.createCachedData(), { flush: true });
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // A full disk or a read-only home costs only the time to compile again.
  }
}
