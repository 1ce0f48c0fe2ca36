import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { copyIndex, entryAt } from '../git/disk';
import { filterRefusal } from '../git/filters';
import { explainMissingObjects } from '../git/partial-clone';
import { lockRefusal } from '../git/ref-locks';
import { GitError, type Git, type RunOptions } from '../git/run-git';
import type { Settings } from '../git/settings';
import { openUntrustedTree } from '../git/untrusted-tree';
import { registerWorktree } from './registration';
import type { Site } from './site';

/** A worktree with the only git that may be run in it on the host. */
export interface Worktree {
  site: Site;
  git: Git;
  settings: Settings;
}

/** A named pipe called `.gitignore` would hold git, and the paused container, for ever. */
export const BOUNDED: RunOptions = { timeoutMs: 10 * 60_000 };

export async function openWorktree(site: Site): Promise<Worktree> {
  const { repo, gitDir, path } = site;
  // `git worktree prune` forgets a worktree whose `.git` is gone, but its files are still here.
  if ((await entryAt(join(gitDir, 'HEAD'))) === null) await registerWorktree(site);
  await mkdir(site.state, { recursive: true });
  return { site, ...(await openUntrustedTree(repo, { gitDir, path, filterRoot: repo.root })) };
}

export function indexFile({ gitDir }: Site): string {
  return join(gitDir, 'index');
}

/** Gives `work` an index of its own, which starts as a copy of `seed` if that exists. */
export async function withScratchIndex<T>(
  site: Site,
  seed: string | null,
  work: (file: string) => Promise<T>,
): Promise<T> {
  const file = join(site.gitDir, `lazy-scratch-${randomUUID()}`);
  try {
    if (seed !== null) await copyIndex(seed, file);
    return await work(file);
  } finally {
    await rm(file, { force: true });
  }
}

/** Rethrows a failure of git in the worktree as a refusal that names the cause. */
export function explainWorktreeFailure(site: Site, error: unknown): never {
  if (!(error instanceof GitError)) throw error;
  if (error.stderr.includes('promisor remote')) explainMissingObjects(error);
  if (error.reason === 'timeout') {
    throw new Refusal('worktree_unreadable', `git hung while reading ${site.path}.`, {
      next: 'Look for a named pipe where git expects a file, and remove it.',
      command: `find ${shellQuote(site.path)} -type p`,
    });
  }
  throw (
    filterRefusal(error.stderr) ??
    lockRefusal(error) ??
    new Refusal('worktree_unreadable', `git failed in ${site.path}: ${error.detail}.`, {
      next: 'Remove the cause, then try again.',
    })
  );
}
