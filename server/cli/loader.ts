#!/usr/bin/env node
// The `lazy` executable. It runs the CLI's bundle through the code cache, which takes a fifth off a
// quick command.
import { join } from 'node:path';
import { readBuild } from '../home/build-info';
import { codeCacheFolder, compileBundle } from '../home/code-cache';
import { lazyHome } from '../home/lazy-home';

/** Parts of Node that are slow to load, and that a quick command imports but never calls. */
const SELDOM_USED =
  /^(node:)?(child_process|crypto|dns\/promises|fs\/promises|readline|stream\/consumers)$/;

const { run, save } = compileBundle(join(__dirname, 'commands.js'), 'cli', {
  folder: codeCacheFolder(process.env, join(lazyHome(process.env), 'runtime')),
  build: readBuild(__dirname).hash,
});
process.once('exit', save);
run(load, { exports: {} });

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
