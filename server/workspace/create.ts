import { mkdir, rm, writeFile } from 'node:fs/promises';
import type { CommitId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { createBranch } from '../git/create-branch';
import { allowingDownloads } from '../git/untrusted-tree';
import { requireBranchName, requireNotUsedElsewhere, restoreKeptBranch } from './branch';
import { isIntact, markDisposable, removeFolder } from './folder';
import { updateView } from './git-view';
import { copyIncluded } from './include';
import { readKept, updateKept } from './kept-refs';
import { linkWorktree, registerWorktree } from './registration';
import { requireFilterPrograms } from './required-filters';
import { restoreUncommitted } from './restore-uncommitted';
import type { Site } from './site';
import { fillSubmodules } from './submodules';
import { explainWorktreeFailure, openWorktree } from './worktree';

export interface CreateRequest {
  /** Where to make the branch if it does not exist. Null: it, or its kept head, must exist. */
  startPoint: CommitId | null;
  include: readonly string[];
  progress: ReportProgress;
}

/** Resolves once a container can be started, which for a new task takes one git process. */
export async function createWorktree(
  site: Site,
  request: CreateRequest,
): Promise<{ filled: Promise<void> }> {
  if (await isIntact(site)) return { filled: Promise.resolve() };
  requireBranchName(site);
  await markDisposable(site);
  await rm(site.mergeRecord, { force: true });
  const [head] = await Promise.all([provideBranch(site, request), removeFolder(site.path)]);
  await Promise.all([registerWorktree(site), mkdir(site.path, { recursive: true })]);
  await linkWorktree(site);

  const filled = fill(site, head, request).catch((error: unknown) =>
    explainWorktreeFailure(site, error),
  );
  filled.catch(() => {
    // The caller gets the failure when it awaits `filled`, which may be some time from now.
  });
  return { filled };
}

async function provideBranch(site: Site, { startPoint }: CreateRequest): Promise<CommitId> {
  const { repo, branch } = site;
  const { tip, isNew } =
    startPoint === null
      ? { tip: await restoreKeptBranch(site), isNew: false }
      : await createBranch(repo, branch, startPoint);
  if (isNew) await writeFile(site.startRecord, tip);
  else await requireNotUsedElsewhere(site);
  return tip;
}

async function fill(site: Site, head: CommitId, request: CreateRequest): Promise<void> {
  const { include, progress } = request;
  const worktree = await openWorktree(site);
  const [{ uncommitted: snapshot }] = await Promise.all([
    readKept(site),
    allowingDownloads(worktree.git).run(['read-tree', '--reset', '-u', head]),
  ]);
  await requireFilterPrograms(worktree);
  await fillSubmodules(worktree, progress);
  if (snapshot !== null) await restoreUncommitted(worktree, { snapshot, head }, progress);
  await copyIncluded(site, include, progress);
  await updateView(site, head);

  await rm(site.disposableMark);
  // Only now, so that a crash before this line puts the files back again.
  if (snapshot !== null) await updateKept(site, { uncommitted: null });
}
