// The daemon's executable. It runs the daemon's chunks through the code cache, which Node 20 cannot
// do for ES modules, so the build turns them into CommonJS.
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { readBuild } from '../home/build-info';
import { codeCacheFolder, compileBundle } from '../home/code-cache';

/** Long enough for a chunk's usual work to have run, and too short for V8 to have dropped it. */
const SAVE_AFTER_MS = 5000;

const runtime = import.meta.dirname;
const cache = { folder: codeCacheFolder(process.env, runtime), build: readBuild(runtime).hash };
const requireOfNode = createRequire(import.meta.url);
const chunks = new Map<string, { exports: unknown }>();
const saves: (() => void)[] = [];

process.once('exit', () => saves.forEach((save) => save()));
load('./daemon-main.cjs');

function load(name: string): unknown {
  if (!name.startsWith('./daemon-')) return requireOfNode(name);
  let chunk = chunks.get(name);
  if (chunk === undefined) {
    const { run, save, isCached } = compileBundle(
      join(runtime, name),
      basename(name, '.cjs'),
      cache,
    );
    chunk = { exports: {} };
    run(load, chunk);
    chunks.set(name, chunk);
    if (!isCached) {
      saves.push(save);
      setTimeout(save, SAVE_AFTER_MS).unref();
    }
  }
  return chunk.exports;
}
