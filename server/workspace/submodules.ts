import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommitId, RepoPath } from '../../shared/ids';
import { oneLine } from '../../shared/plain-text';
import type { ReportProgress } from '../../shared/progress';
import { entryAt, entryInside, namesIn, textAt } from '../git/disk';
import { toRepoPath, type RawPath } from '../git/raw-path';
import { GitError, type Git } from '../git/run-git';
import { openUntrustedTree } from '../git/untrusted-tree';
import { removeFolder } from './folder';
import { declaredSubmodules } from './gitmodules';
import { submodulesIn } from './nested';
import type { Site } from './site';
import type { Worktree } from './worktree';

/**
 * Makes each submodule a self-contained repository with just its pinned commit, copied from the
 * project's own. That needs no network and no mount, and no URL from `.gitmodules` is ever used.
 */
export async function fillSubmodules(worktree: Worktree, progress: ReportProgress): Promise<void> {
  await fillUnder(worktree, worktree.git, '', progress);
}

/** Whether a submodule's history is still only what `fillSubmodules` put there. */
export async function hasOnlyCopiedHistory(site: Site, path: RawPath): Promise<boolean> {
  if ((await entryInside(site.path, `${path}/.git/objects`))?.isDirectory() !== true) return true;
  const recorded = await textAt(site.submoduleRecord(path, 'objects'));
  return recorded === (await describeObjects(join(site.path, toRepoPath(path))));
}

async function fillUnder(
  worktree: Worktree,
  parent: Git,
  prefix: RawPath,
  progress: ReportProgress,
): Promise<void> {
  const { site } = worktree;
  if ((await declaredSubmodules(parent, parent.cwd)).length === 0) return;
  for (const { path, pinned } of await submodulesIn(parent, prefix)) {
    const name = toRepoPath(path);
    const folder = join(site.path, name);
    // A sparse checkout leaves some out.
    if (pinned === null || !(await entryInside(site.path, path))?.isDirectory()) continue;
    // Only the empty ones, when a worktree that is in use is filled again after a merge.
    if ((await namesIn(folder)).length > 0) continue;
    const leaveEmpty = (reason: string): void =>
      progress({
        kind: 'notice',
        message: `The submodule ${oneLine(name)} was left empty: ${reason}. Run "git submodule update --init --recursive" in the project for later tasks to have it.`,
      });

    if ((await entryInside(site.repo.root, `${path}/.git`)) === null) {
      leaveEmpty('the project has no copy of it');
      continue;
    }
    try {
      const git = await copySubmodule(worktree, name, pinned);
      await writeFile(site.submoduleRecord(path, 'objects'), await describeObjects(folder));
      await fillUnder(worktree, git, `${path}/`, progress);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      await removeFolder(folder);
      await mkdir(folder);
      leaveEmpty(
        error.stderr.includes('not our ref')
          ? `the project's copy lacks commit ${pinned.slice(0, 12)}`
          : error.detail,
      );
    }
  }
}

async function copySubmodule({ site }: Worktree, name: RepoPath, pinned: CommitId): Promise<Git> {
  const { repo } = site;
  const [source, path] = [join(repo.root, name), join(site.path, name)];
  const format = pinned.length === 64 ? 'sha256' : 'sha1';
  // The container's git may be older than the host's, and not know reftable.
  await (
    await repo.git()
  )
    .with({ env: { GIT_DEFAULT_REF_FORMAT: 'files' } })
    .run(['init', '--quiet', '--template=', `--object-format=${format}`, path]);

  const { git } = await openUntrustedTree(repo, {
    gitDir: join(path, '.git'),
    path,
    filterRoot: source,
  });
  await git
    .with({
      env: { GIT_ALLOW_PROTOCOL: 'file' },
      // Only version 2 hands out a commit that no ref points at.
      config: { 'protocol.version': '2', 'fetch.unpackLimit': '1' },
    })
    .run(['fetch', '--quiet', '--depth=1', '--no-tags', '--no-write-fetch-head', source, pinned]);
  await git.run(['update-ref', '--no-deref', 'HEAD', pinned]);
  await git.run(['read-tree', '--reset', '-u', pinned]);
  return git;
}

/** Anything done in the repository later adds a pack or a folder of loose objects. */
async function describeObjects(repository: string): Promise<string> {
  const objects = join(repository, '.git', 'objects');
  const hasPacks = (await entryAt(join(objects, 'pack')))?.isDirectory() === true;
  const packs = hasPacks ? await namesIn(join(objects, 'pack')) : [];
  return [...(await namesIn(objects)), ...packs].sort().join('\n');
}
