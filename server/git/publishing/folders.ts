import { access, constants } from 'node:fs/promises';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { someNames } from '../../../shared/some-names';
import { entryAt, entryInside, mapInBatches } from '../disk';
import { onDisk, parentsOf, splitNul, toRepoPath, type RawPath } from '../raw-path';
import { ABSENT_MODE, SUBMODULE_MODE, type TreeChange } from '../tree-changes';
import type { OpenCheckout } from './target-checkout';

/** Git only warns when it cannot delete a file, and would leave it behind as an untracked one. */
export async function requireWritableFolders(
  { path: root }: OpenCheckout,
  changes: TreeChange[],
): Promise<void> {
  const written = changes.filter((c) => [c.oldMode, c.newMode].some((m) => m !== SUBMODULE_MODE));
  const folders = new Set(written.map(({ path }) => parentsOf(path).at(-1) ?? '.'));
  const found = await mapInBatches([...folders], async (folder) => {
    const existing = await nearestFolder(root, folder);
    return access(onDisk(root, existing), constants.W_OK | constants.X_OK).then(
      () => [],
      () => [toRepoPath(existing)],
    );
  });
  const files = [...new Set(found.flat())].sort();
  if (files.length === 0) return;
  throw new Refusal(
    'checkout_read_only',
    `Accepting has to write to folders in ${root} that you may not write to: ${someNames(files)}.`,
    {
      next: 'Make them writable, then accept again.',
      command: `ls -ld ${shellQuote(`${root}/${files[0] ?? ''}`)}`,
      files,
    },
  );
}

/** Repositories of their own, submodules included, into which git would write the new files. */
export async function nestedRepositories(
  { path: root, git }: OpenCheckout,
  changes: TreeChange[],
  from: string,
): Promise<RawPath[]> {
  const added = changes.filter(({ oldMode }) => oldMode === ABSENT_MODE);
  const folders = new Set(added.flatMap(({ path }) => parentsOf(path)));
  const found = await mapInBatches([...folders], async (folder) =>
    (await entryInside(root, `${folder}/.git`)) === null ? [] : [folder],
  );
  if (found.flat().length === 0) return [];

  // A folder that has tracked files belongs to this repository too.
  const entries = splitNul((await git.run(['ls-tree', '-r', '-d', '-z', from])).stdout);
  const tracked = new Set(entries.map((entry) => /^040000 [^\t]*\t(.*)$/s.exec(entry)?.[1]));
  return found.flat().filter((folder) => !tracked.has(folder));
}

async function nearestFolder(root: string, folder: RawPath): Promise<RawPath> {
  let nearest = '.';
  for (const path of [...parentsOf(folder), folder]) {
    if ((await entryAt(onDisk(root, path)))?.isDirectory() !== true) break;
    nearest = path;
  }
  return nearest;
}
