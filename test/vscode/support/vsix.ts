import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CHECKOUT } from './checkout';

/** Packages the checkout's build into a folder, and returns the file. */
export async function packageExtension(folder: string) {
  const vsix = join(folder, 'lazy.vsix');
  const options = { cwd: CHECKOUT, env: { HOME: folder } };
  await promisify(execFile)(process.execPath, ['extension/package.mjs', vsix], options);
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
