import type { FileChange } from '../../shared/file-change';
import { writeObject } from './blobs';
import { type HunkPage, HunkPager } from './hunk-pager';
import { explainMissingObjects } from './partial-clone';
import type { Repository } from './repository';
import { SUBMODULE_MODE } from './tree-changes';

/** Only `git diff` compares blobs, and it reads the user's preferences unless each is overridden. */
const DIFF_BLOBS = [
  ...['diff', '--text', '--no-color', '--no-ext-diff', '--no-textconv', '--no-relative'],
  ...['--diff-algorithm=myers', '--indent-heuristic', '--inter-hunk-context=0', '-O/dev/null'],
];

/**
 * One page of a file's hunks, beginning after `skip` of their lines. It compares blobs, since a
 * name that is not UTF-8 cannot be an argument, and holds no more than the page in memory.
 */
export async function readHunks(
  repo: Repository,
  change: FileChange,
  { context, skip }: { context: number; skip: number },
): Promise<HunkPage> {
  const pager = new HunkPager(skip);
  if (change.additions === null || change.oldBlob === change.newBlob) return pager.page();

  const sides = await Promise.all([
    textOf(repo, change.oldMode, change.oldBlob),
    textOf(repo, change.newMode, change.newBlob),
  ]);
  const patch = (await repo.git()).stream([...DIFF_BLOBS, `--unified=${context}`, ...sides, '--']);
  try {
    for await (const chunk of patch as AsyncIterable<Buffer>) {
      pager.write(chunk);
      if (pager.isFull) break;
    }
  } catch (error) {
    explainMissingObjects(error);
  }
  return pager.page();
}

/** A blob for one side, standing in where there is none as git's own patches do. */
async function textOf(repo: Repository, mode: string | null, id: string | null): Promise<string> {
  if (id === null) return writeObject(repo, 'blob', '');
  return mode === SUBMODULE_MODE ? writeObject(repo, 'blob', `Subproject commit ${id}\n`) : id;
}
