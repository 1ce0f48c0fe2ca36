import { join } from 'node:path';
import type { RepoPath } from '../../shared/ids';
import { entryAt } from '../git/disk';
import type { Git } from '../git/run-git';

/** What a checkout's `.gitmodules` declares. A broken or linked file declares nothing. */
export async function declaredSubmodules(
  git: Git,
  checkout: string,
): Promise<{ name: string; path: RepoPath }[]> {
  const file = join(checkout, '.gitmodules');
  if ((await entryAt(file))?.isFile() !== true) return [];
  const output = await git.text(
    ['config', '--file', file, '--no-includes', '-z', '--get-regexp', '^submodule\\..*\\.path$'],
    { expect: [0, 1, 128] },
  );
  return [...output.matchAll(/submodule\.([^\0\n]*)\.path\n([^\0]*)\0/g)].map(
    ([, name = '', path = '']) => ({ name, path }),
  );
}
