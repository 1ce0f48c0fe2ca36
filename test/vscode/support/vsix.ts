import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { CHECKOUT } from './checkout';

/** The checkout's build as a .vsix: in `folder`, or in a test run the one file that all share. */
export async function packageExtension(folder: string) {
  // The code cache is in a folder that lasts as long as the run, and so as the build.
  const codeCache = process.env.LAZY_TEST_CODE_CACHE;
  const vsix = join(codeCache ? dirname(codeCache) : folder, 'lazy.vsix');
  if (existsSync(vsix)) return vsix;

  // Another worker may be making it too, and must not find half of it.
  const partial = `${vsix}.${process.pid}`;
  const options = { cwd: CHECKOUT, env: { HOME: folder } };
  await promisify(execFile)(process.execPath, ['extension/package.mjs', partial], options);
  renameSync(partial, vsix);
  return vsix;
}

/** A PATH with every program of `path` but Node's, which may share a folder with git and sh. */
export function pathWithoutNode(path: string, parent: string) {
  const bin = join(parent, 'bin');
  mkdirSync(bin, { recursive: true });
  const seen = new Set(['node', 'nodejs', 'npm', 'npx', 'lazy']);
  for (const folder of path.split(':').filter((each) => existsSync(each))) {
    for (const name of readdirSync(folder).filter((each) => !seen.has(each))) {
      seen.add(name);
      symlinkSync(join(folder, name), join(bin, name));
    }
  }
  return bin;
}
