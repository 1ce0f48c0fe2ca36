import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommitId, RepoPath } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { branchRef } from '../git/branch-name';
import { currentRef } from '../git/checkouts';
import { cleanCommitMessage } from '../git/commit-message';
import { entryAt } from '../git/disk';
import { DURABLE } from '../git/environment';
import { nameSome } from '../git/explain-output';
import { identityVariables } from '../git/identity';
import { joinNul, toRawPath, toRepoPath, type RawPath } from '../git/raw-path';
import type { Git } from '../git/run-git';
import { treeChanges } from '../git/tree-changes';
import type { Variables } from '../home/pick-environment';
import { headOf, scanWorktree, stage } from './changes';
import { declaredSubmodules } from './gitmodules';
import { editsInside, submodulesIn } from './nested';
import { selectPaths } from './select-paths';
import { allPaths, sortedPaths } from './uncommitted';
import { BOUNDED, indexFile, type Worktree } from './worktree';

export interface CommitRequest {
  message: string;
  /** Files or folders. Every change when left out or empty. */
  files?: readonly string[] | undefined;
  /** In place of `files`: whichever of these very paths have changed. */
  exactly?: readonly RepoPath[];
}

export interface Committed {
  commit: CommitId;
  files: RepoPath[];
  /** Changes that git cannot commit here: nested repositories, and edits inside submodules. */
  skipped: RepoPath[];
}

/** What a commit would be, with nothing changed yet. */
export interface CommitPreview {
  tree: string;
  message: string;
  identity: Variables;
  /** Every change that the request takes in, those that would be skipped included. */
  selected: RepoPath[];
}

interface Staged extends CommitPreview, Omit<Committed, 'commit'> {
  git: Git;
  index: string;
  parent: CommitId;
}

export function commitChanges(worktree: Worktree, request: CommitRequest): Promise<Committed> {
  const { site } = worktree;
  return withStaged(worktree, request, async (staged) => {
    const { git, parent, tree, files, skipped } = staged;
    const commit = await git.text(['commit-tree', '--no-gpg-sign', '-p', parent, tree], {
      input: staged.message,
    });
    await git.run(['update-ref', '-m', 'lazy: commit', branchRef(site.branch), commit, parent]);
    await rename(staged.index, indexFile(site));
    return { commit, files, skipped };
  });
}

/** Refuses whatever `commitChanges` would. */
export function previewCommit(worktree: Worktree, request: CommitRequest): Promise<CommitPreview> {
  return withStaged(worktree, request, ({ tree, message, identity, selected }) =>
    Promise.resolve({ tree, message, identity, selected }),
  );
}

async function withStaged<T>(
  worktree: Worktree,
  request: CommitRequest,
  work: (staged: Staged) => Promise<T>,
): Promise<T> {
  const { site } = worktree;
  const message = cleanCommitMessage(request.message);
  const identity = identityVariables(await site.repo.settings(), worktree.git.env);
  const parent = await requireOnBranch(worktree);

  return scanWorktree(worktree, async ({ changes, submodules, index, ...scan }) => {
    const git = scan.git.with({
      env: identity,
      config: { ...DURABLE, 'core.fsyncMethod': 'batch' },
    });
    let inside = await editsInside(worktree, submodules);
    const changed = [...allPaths(changes), ...inside];
    const exactly = request.exactly && new Set(request.exactly);
    const isSelected = exactly
      ? (path: RawPath): boolean => exactly.has(toRepoPath(path))
      : selectPaths(site.path, request.files ?? [], changed);

    await stage(git, {
      files: changes.files.filter(isSelected),
      removed: changes.removed.filter(isSelected),
    });
    const repositories = changes.repositories.filter(isSelected);
    if (repositories.length > 0) {
      await stageSubmodules(worktree, git, repositories);
      inside = await editsInside(worktree, await submodulesIn(git));
    }

    const tree = await git.text(['write-tree']);
    const committed = new Set((await treeChanges(git, parent, tree)).map(({ path }) => path));
    const left = [...repositories, ...changes.unstorable, ...inside];
    const skipped = sortedPaths(left.filter((path) => isSelected(path) && !committed.has(path)));
    if (committed.size === 0) throw nothingToCommit(skipped);

    const files = sortedPaths([...committed]);
    const selected = [...files, ...skipped];
    return work({ git, index, parent, tree, message, identity, selected, files, skipped });
  });
}

/** A pointer to a repository that `.gitmodules` does not name could never be followed. */
async function stageSubmodules(worktree: Worktree, git: Git, paths: RawPath[]): Promise<void> {
  const declared = await declaredSubmodules(git, worktree.site.path);
  const declaredPaths = new Set(declared.map(({ path }) => toRawPath(path)));
  for (const path of paths.filter((candidate) => declaredPaths.has(candidate))) {
    // One with no commit to point at fails, and is then reported as skipped.
    await git.run(['update-index', '--add', '--replace', '-z', '--stdin'], {
      ...BOUNDED,
      input: joinNul([path]),
      expect: [0, 128],
    });
  }
}

/** An agent on the host has the real git, and can leave the worktree in any state. */
export async function requireOnBranch(worktree: Worktree): Promise<CommitId> {
  const { repo, gitDir, branch } = worktree.site;
  const [ref, head, merging] = await Promise.all([
    currentRef(repo, gitDir),
    headOf(worktree),
    entryAt(join(gitDir, 'MERGE_HEAD')),
  ]);
  if (ref !== branchRef(branch) || head === null) {
    throw new Refusal('worktree_off_branch', `The worktree is not on its branch, ${branch}.`, {
      next: 'Finish or abort any rebase, and switch back to that branch.',
      command: `git switch ${shellQuote(branch)}`,
    });
  }
  if (merging !== null) {
    throw new Refusal('worktree_mid_merge', 'A git merge is in progress in the worktree.', {
      next: 'Finish it with git, or abort it.',
      command: 'git status',
    });
  }
  return head;
}

function nothingToCommit(skipped: RepoPath[]): Refusal {
  if (skipped.length === 0) {
    return new Refusal('nothing_to_commit', 'There are no changes to commit.', {
      next: 'Change some files first. Ignored files are never committed.',
    });
  }
  return new Refusal(
    'nothing_to_commit',
    `The only changes are ones that cannot be committed: ${nameSome(skipped)}.`,
    {
      next: "To commit a nested repository's files, remove its .git folder. Edits inside a submodule belong in the submodule's own project.",
      files: skipped,
    },
  );
}
