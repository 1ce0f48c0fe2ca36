import { constants } from 'node:fs';
import { appendFile, copyFile, mkdir, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { ReportProgress } from '../../shared/progress';
import { someNames } from '../../shared/some-names';
import { blockingParent, entryAt, mapInBatches, unlessMissing } from '../git/disk';
import { joinNul, onDisk, splitNul, toRepoPath, type RawPath } from '../git/raw-path';
import { errorCode } from '../home/error-code';
import { parsePatterns } from './path-patterns';
import type { Site } from './site';

/** Copies the project's untracked files that match, and records them so that none is committed. */
export async function copyIncluded(
  site: Site,
  globs: readonly string[],
  progress: ReportProgress,
): Promise<void> {
  const patterns = parsePatterns(globs);
  const paths: RawPath[] = [];
  if (patterns.roots.length > 0) {
    const git = await site.repo.git();
    const { stdout } = await git.run(['ls-files', '--others', '-z', '--', ...patterns.roots]);
    const files = splitNul(stdout).filter((path) => !path.endsWith('/'));
    for (const path of files) if (patterns.matches(toRepoPath(path))) paths.push(path);
  }

  const outcomes = await mapInBatches(paths, (path) => copyOne(site, path));
  const having = (outcome: Outcome): RawPath[] => paths.filter((_, i) => outcomes[i] === outcome);
  await writeFile(site.includedRecord, joinNul(having('copied')));
  for (const [outcome, reason] of Object.entries(NOT_COPIED)) {
    const names = having(outcome as Outcome).map(toRepoPath);
    if (names.length === 0) continue;
    const message = `worktree.include left out ${someNames(names)}: ${reason}.`;
    progress({ kind: 'notice', message });
  }
}

/** Has a mount's place count as included, so that it is never a change while it is untracked. */
export async function recordAsIncluded(site: Site, path: RawPath): Promise<void> {
  if ((await includedPaths(site)).includes(path)) return;
  await appendFile(site.includedRecord, joinNul([path]));
}

export async function includedPaths(site: Site): Promise<RawPath[]> {
  return splitNul((await unlessMissing(readFile(site.includedRecord))) ?? Buffer.alloc(0));
}

const NOT_COPIED = {
  link: 'a link is followed only to a file inside the project',
  taken: "the task's branch has something else there",
  unreadable: 'permission was denied',
};
type Outcome = 'copied' | keyof typeof NOT_COPIED;

async function copyOne({ repo, path: worktree }: Site, path: RawPath): Promise<Outcome> {
  try {
    const source = await unlessMissing(realpath(onDisk(repo.root, path), { encoding: 'buffer' }));
    const root = `${await realpath(repo.root)}/`;
    const real = source?.toString() ?? '';
    const isInside = real.startsWith(root) && !real.slice(root.length).split('/').includes('.git');
    if (source === null || !isInside || !(await stat(source)).isFile()) return 'link';

    const destination = onDisk(worktree, path);
    if ((await blockingParent(worktree, path)) !== null) return 'taken';
    if ((await entryAt(destination)) !== null) return 'taken';
    await mkdir(onDisk(worktree, posix.dirname(path)), { recursive: true });
    await copyFile(source, destination, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    return 'copied';
  } catch (error) {
    if (errorCode(error) === 'ELOOP') return 'link';
    if (errorCode(error) === 'EACCES') return 'unreadable';
    throw error;
  }
}
