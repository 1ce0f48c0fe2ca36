import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { someNames } from '../../../shared/some-names';
import { entryInside, mapInBatches } from '../disk';
import { filterRefusal } from '../filters';
import { joinNul, onDisk, splitNul, toRawPath, toRepoPath, type RawPath } from '../raw-path';
import { GitError } from '../run-git';
import { ABSENT_MODE, SUBMODULE_MODE, type TreeChange } from '../tree-changes';
import { holdsBlob } from './file-content';
import type { LockedCheckout } from './undo-files';

/**
 * The touched files whose content is not the committed one. Git goes by size and time, and so
 * would overwrite an edit that kept both.
 */
export async function editedByContent(
  { git, path: root, journal }: LockedCheckout,
  changes: TreeChange[],
): Promise<RawPath[]> {
  const found = await mapInBatches(changes, async (change) => {
    const { path, oldMode, oldId } = change;
    if (oldMode === ABSENT_MODE || oldMode === SUBMODULE_MODE) return [];
    const entry = await entryInside(root, path);
    return entry === null || (await holdsBlob(onDisk(root, path), entry, oldId)) ? [] : [change];
  });
  const suspects = found.flat();
  if (suspects.length === 0) return [];

  // The difference may be only a filter's. With an index that records no times, git has to look.
  const probe = git.withIndex(journal.probe).with({
    config: {
      'core.ignoreStat': 'false',
      'core.splitIndex': 'false',
      'core.sparseCheckout': 'false',
      'core.safecrlf': 'false',
    },
  });
  const input = joinNul(suspects.map(({ oldMode, oldId, path }) => `${oldMode} ${oldId}\t${path}`));
  await probe.run(['update-index', '-z', '--index-info'], { input });
  try {
    return splitNul((await probe.run(['ls-files', '--modified', '-z'])).stdout);
  } catch (error) {
    throw (error instanceof GitError && filterRefusal(error.stderr)) || error;
  }
}

/** What git itself takes for edited, such as a new mode. `read-tree` names only the first. */
export async function editedByStatus(
  { git, journal }: LockedCheckout,
  changes: TreeChange[],
  complaint: string,
): Promise<RawPath[]> {
  const { stdout } = await git
    .withIndex(journal.draft)
    .run(['diff-files', '--name-only', '-z', '--ignore-submodules', '--diff-filter=d'], {
      // If a filter fails here too, the complaint already says so.
      expect: [0, 128],
    });
  const edited = new Set(splitNul(stdout));
  edited.add(toRawPath(/Entry '(.*)' /.exec(complaint)?.[1] ?? ''));
  return changes.map(({ path }) => path).filter((path) => edited.has(path));
}

export function hiddenEditRefusal({ path }: LockedCheckout, paths: RawPath[]): Refusal {
  const files = paths.map(toRepoPath);
  const some = files.slice(0, 20).map((file) => shellQuote(`${path}/${file}`));
  return new Refusal(
    'checkout_dirty',
    `Accepting would overwrite changes in ${path} that git status does not show: ${someNames(files)}.`,
    {
      next: 'Touch those files so that git notices. Commit, stash or restore them, then accept again.',
      command: `touch ${some.join(' ')}`,
      files,
    },
  );
}
