import { basename, dirname, join, resolve } from 'node:path';
import type { BranchName, TaskId } from '../../shared/ids';
import { branchRef, isBranchName } from './branch-name';
import { mapInBatches, namesIn, textAt } from './disk';
import { followSymbolicRefs, symbolicRef } from './loose-ref';
import type { Repository } from './repository';

const TASK_PREFIX = 'lazy-task-';

/** One of the repository's worktrees: the user's main one, a linked one, or a task's. */
export interface Checkout {
  gitDir: string;
  /** The full name of the branch that it is on, or null when detached. */
  ref: string | null;
  isTask: boolean;
}

export function taskGitDir(repo: Repository, task: TaskId): string {
  return join(repo.commonDir, 'worktrees', TASK_PREFIX + task);
}

export function isTaskGitDir(gitDir: string): boolean {
  return basename(gitDir).startsWith(TASK_PREFIX);
}

/** Reads the git dirs themselves, because `git worktree list` does not name them. */
export async function listCheckouts(repo: Repository): Promise<Checkout[]> {
  const linked = join(repo.commonDir, 'worktrees');
  const [settings, names] = await Promise.all([repo.settings(), namesIn(linked)]);
  const gitDirs = names.map((name) => join(linked, name));
  if (!(await isBare(repo))) gitDirs.unshift(repo.commonDir);

  const listed = settings.usesReftable ? await listedRefs(repo) : null;
  return mapInBatches(gitDirs, async (gitDir) => ({
    gitDir,
    ref: listed === null ? headFileRef(repo, gitDir) : await listed(gitDir),
    isTask: isTaskGitDir(gitDir),
  }));
}

/** The full name of the branch that one git dir is on, or null when it is detached. */
export async function currentRef(repo: Repository, gitDir: string): Promise<string | null> {
  if (!(await repo.settings()).usesReftable) return headFileRef(repo, gitDir);
  const git = (await repo.git()).with({ env: { GIT_DIR: gitDir } });
  return (await git.text(['symbolic-ref', '--quiet', 'HEAD'], { expect: [0, 1] })) || null;
}

/** The ref at the end of a chain of symbolic refs, which for most refs is the ref itself. */
async function realRef(repo: Repository, ref: string): Promise<string> {
  if (!(await repo.settings()).usesReftable) return followSymbolicRefs(repo.commonDir, ref);
  return (
    (await (await repo.git()).text(['symbolic-ref', '--quiet', ref], { expect: [0, 1] })) || ref
  );
}

/** A branch can be another name for one, as `master` often is for `main`. */
export async function realBranch(repo: Repository, branch: BranchName): Promise<BranchName> {
  if (!isBranchName(branch)) return branch;
  return /^refs\/heads\/(.+)/.exec(await realRef(repo, branchRef(branch)))?.[1] ?? branch;
}

/** The folder that git has on record for a checkout. It may be gone. */
export async function checkoutPath(repo: Repository, gitDir: string): Promise<string> {
  if (gitDir === repo.rootGitDir()) return repo.root;
  if (gitDir === repo.commonDir) {
    return resolve(gitDir, (await repo.settings()).get('core.worktree') ?? '..');
  }
  return dirname(resolve(gitDir, (await textAt(join(gitDir, 'gitdir')))?.trim() ?? 'gitdir'));
}

/** A checkout that is rebasing or bisecting a branch looks detached, but will return to it. */
export async function operationHolding(
  checkout: Checkout,
  branch: BranchName,
): Promise<'rebase' | 'bisect' | null> {
  // There can be hundreds of these, and lazy never leaves one in such a state.
  if (checkout.isTask && checkout.ref !== null) return null;
  const names = async (file: string, name: string): Promise<boolean> =>
    (await textAt(join(checkout.gitDir, file)))?.split('\n').includes(name) ?? false;
  const [bisect, ...rebase] = await Promise.all([
    names('BISECT_START', branch),
    names('rebase-merge/head-name', branchRef(branch)),
    names('rebase-merge/update-refs', branchRef(branch)),
    names('rebase-apply/head-name', branchRef(branch)),
  ]);
  if (rebase.includes(true)) return 'rebase';
  return bisect ? 'bisect' : null;
}

/** The folder of a checkout, other than the given one, that is using the branch. */
export async function otherCheckoutUsing(
  repo: Repository,
  branch: BranchName,
  ownGitDir: string,
): Promise<string | null> {
  for (const checkout of await listCheckouts(repo)) {
    if (checkout.gitDir === ownGitDir) continue;
    if (checkout.ref === branchRef(branch) || (await operationHolding(checkout, branch))) {
      return checkoutPath(repo, checkout.gitDir);
    }
  }
  return null;
}

async function isBare(repo: Repository): Promise<boolean> {
  if (repo.rootGitDir() === repo.commonDir) return false;
  // With per-worktree settings, only the common dir's own say whether it is bare.
  const git = (await repo.git()).with({ cwd: repo.commonDir, env: { GIT_DIR: repo.commonDir } });
  return (await git.text(['rev-parse', '--is-bare-repository'])) === 'true';
}

function headFileRef(repo: Repository, gitDir: string): string | null {
  const ref = symbolicRef(gitDir, 'HEAD');
  return ref === null ? null : followSymbolicRefs(repo.commonDir, ref);
}

/** With reftable the HEAD files are placeholders, so git has to be asked. */
async function listedRefs(repo: Repository): Promise<(gitDir: string) => Promise<string | null>> {
  const output = await (await repo.git()).text(['worktree', 'list', '--porcelain', '-z']);
  const records = output.matchAll(/worktree ([^\0]*)\0HEAD \w+\0branch ([^\0]*)/g);
  const refs = new Map([...records].map(([, path, ref]) => [path, ref]));
  return async (gitDir) =>
    refs.get(await checkoutPath(repo, gitDir)) ?? (await currentRef(repo, gitDir));
}
