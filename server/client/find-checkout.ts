import { realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readOptionalFile } from '../home/optional-file';
import type { ProjectRecord } from '../home/project-record';

export interface Checkout extends ProjectRecord {
  isSubmodule: boolean;
}

/** The checkout that holds `folder`. It reads files, since running git would slow every command. */
export function findCheckout(folder: string): Checkout | null {
  for (let root = folder; ; root = dirname(root)) {
    const checkout = checkoutAt(root);
    if (checkout !== null || root === dirname(root)) return checkout;
  }
}

export function checkoutAt(root: string): Checkout | null {
  const dotGit = join(root, '.git');
  const pointer = /^gitdir: (.+)$/m.exec(readOptionalFile(dotGit) ?? '')?.[1];
  const gitDir = pointer === undefined ? dotGit : resolve(root, pointer.trim());
  if (!isFile(join(gitDir, 'HEAD'))) return null;

  const common = readOptionalFile(join(gitDir, 'commondir'))?.trim() ?? '.';
  const commonDir = realpathSync(resolve(gitDir, common));
  return { root, commonDir, isSubmodule: /\/\.git\/(.+\/)?modules\//.test(commonDir) };
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // Missing or out of reach: either way there is no repository to be used here.
    return false;
  }
}
