#!/usr/bin/env node
// The `lazy` executable. It runs the CLI's bundle with V8's compiled form of it from an earlier
// run, which takes a fifth off a quick command. Node does this by itself only from version 22.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { readBuild } from '../home/build-info';
import { lazyHome } from '../home/lazy-home';

/** Parts of Node that are slow to load, and that a quick command imports but never calls. */
const SELDOM_USED = /^(node:)?(child_process|crypto|fs\/promises|readline|stream\/consumers)$/;

const bundle = join(__dirname, 'commands.js');
const name = `cli-${readBuild(__dirname).hash}-${process.arch}-${process.versions.v8}.cache`;
const cache = join(lazyHome(process.env), 'runtime', name);

const cachedData = readCache();
const source = `(function (require, __dirname) {${readFileSync(bundle, 'utf8')}\n})`;
const script = new Script(source, { filename: bundle, cachedData });
// At exit, so that the functions that were compiled along the way are in it too.
if (cachedData === undefined || script.cachedDataRejected) process.once('exit', writeCache);
(script.runInThisContext() as (require: typeof load, folder: string) => void)(load, __dirname);

/** `require`, except that a seldom used module is loaded when it is first looked into. */
function load(name: string): object {
  const loaded = (): object => module.require(name) as object;
  if (!SELDOM_USED.test(name)) return loaded();
  return new Proxy(
    {},
    {
      get: (_, key): unknown => Reflect.get(loaded(), key),
      ownKeys: () => Reflect.ownKeys(loaded()),
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );
}

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cache);
  } catch {
    // Without it the command is only slower.
    return undefined;
  }
}

function writeCache(): void {
  try {
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // The folder appears with the first daemon; until then no command leaves anything behind.
  }
}
