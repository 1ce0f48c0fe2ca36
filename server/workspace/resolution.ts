import type { RepoPath } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { someNames } from '../../shared/some-names';
import { filesWithMarkers } from '../git/conflict-markers';
import { type RawPath, toRepoPath } from '../git/raw-path';
import { treeChanges } from '../git/tree-changes';
import { type OpenMerge, pathsOfMerge } from './merge-files';
import type { Site } from './site';

/** What committing a merge has to know of it. */
export interface Resolution extends OpenMerge {
  textConflicts: readonly RepoPath[];
  /** What was uncommitted before the merge began. */
  uncommitted: readonly RepoPath[];
}

type Test = (path: RawPath) => boolean;

const FILES_NAMED = 100;

/** All of the merge, and beside it what is named, or else whatever has changed since it began. */
export async function selectForMerge(
  site: Site,
  merge: Resolution,
  selectNamed: ((ofMerge: RawPath[]) => Test) | null,
): Promise<Test> {
  const paths = await pathsOfMerge(site, merge);
  const [ofMerge, older] = [new Set(paths), new Set(merge.uncommitted)];
  const isAlsoWanted: Test = selectNamed?.(paths) ?? ((path) => !older.has(toRepoPath(path)));
  return (path) => ofMerge.has(path) || isAlsoWanted(path);
}

export async function requireResolved(site: Site, merge: Resolution, tree: string): Promise<void> {
  const marked = await filesWithMarkers(site.repo, merge, tree);
  if (marked.length > 0) {
    throw new Refusal(
      'conflict_markers',
      `Conflict markers are left in ${someNames(marked)}, so nothing was committed.`,
      {
        next: 'Resolve each conflict, remove its <<<<<<<, ======= and >>>>>>> lines, and commit again.',
        files: marked.slice(0, FILES_NAMED),
      },
    );
  }

  // After a reset, the commit would say that it has the incoming work, and take all of it back.
  const git = await site.repo.git();
  const conflicts = new Set(merge.conflicts);
  const incoming = (await pathsOfMerge(site, merge)).filter((p) => !conflicts.has(toRepoPath(p)));
  const changed = new Set((await treeChanges(git, merge.from, tree)).map(({ path }) => path));
  if (incoming.length === 0 || incoming.some((path) => changed.has(path))) return;
  const files = incoming.map(toRepoPath);
  throw new Refusal(
    'merge_undone',
    `None of the changes that merged cleanly is in the worktree any more: ${someNames(files)}.`,
    {
      next: 'Put those files back, and commit the merge. To undo them, use a commit after it.',
      command: `git restore --source=${merge.to} -- FILE...`,
      files: files.slice(0, FILES_NAMED),
    },
  );
}
