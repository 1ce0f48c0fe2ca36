import { rename } from 'node:fs/promises';
import type { CommitId, RepoPath } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { someNames } from '../../shared/some-names';
import { branchRef } from '../git/branch-name';
import { cleanCommitMessage } from '../git/commit-message';
import { DURABLE } from '../git/environment';
import { authorVariables, type Identity, identityVariables } from '../git/identity';
import { joinNul, toRawPath, toRepoPath, type RawPath } from '../git/raw-path';
import type { Git } from '../git/run-git';
import { treeChanges } from '../git/tree-changes';
import type { Variables } from '../home/pick-environment';
import { type Scan, scanWorktree, stage } from './changes';
import { declaredSubmodules } from './gitmodules';
import { editsInside, submodulesIn } from './nested';
import { requireOnBranch } from './on-branch';
import { requireResolved, type Resolution, selectForMerge } from './resolution';
import { selectPaths } from './select-paths';
import { allPaths, sortedPaths } from './uncommitted';
import { BOUNDED, indexFile, type Worktree } from './worktree';

export interface CommitRequest {
  message: string;
  /** By default the user, who is the committer in any case. */
  author?: Identity | null;
  /** Files or folders. Every change when left out or empty. */
  files?: readonly string[] | undefined;
  /** In place of `files`: whichever of these very paths have changed. */
  exactly?: readonly RepoPath[];
  /** Makes it the commit of this merge, all of which it then takes. */
  merge?: Resolution | undefined;
  /** Sees what is about to be committed, and rejects to prevent it. */
  admit?: (staged: { tree: string; files: RepoPath[] }) => Promise<void>;
}

export interface Committed {
  commit: CommitId;
  parent: CommitId;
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
}

export function commitChanges(worktree: Worktree, request: CommitRequest): Promise<Committed> {
  const { site } = worktree;
  return withStaged(worktree, request, async (staged) => {
    const { git, parent, tree, files, skipped } = staged;
    await request.admit?.({ tree, files });
    const parents = ['-p', parent, ...(request.merge ? ['-p', request.merge.tip] : [])];
    const commit = await git.text(['commit-tree', '--no-gpg-sign', ...parents, tree], {
      input: staged.message,
    });
    await git.run(['update-ref', '-m', 'lazy: commit', branchRef(site.branch), commit, parent]);
    await rename(staged.index, indexFile(site));
    return { commit, parent, files, skipped };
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
  const identity = {
    ...identityVariables(await site.repo.settings(), worktree.git.env),
    ...authorVariables(request.author),
  };
  const parent = await requireOnBranch(worktree);

  const { merge } = request;

  const build = async ({ changes, submodules, index, ...scan }: Scan): Promise<T> => {
    const git = scan.git.with({
      env: identity,
      config: { ...DURABLE, 'core.fsyncMethod': 'batch' },
    });
    let inside = await editsInside(worktree, submodules);
    const changed = [...allPaths(changes), ...inside];
    const select = (among: RawPath[]): ((path: RawPath) => boolean) => {
      const exactly = request.exactly && new Set(request.exactly);
      if (exactly) return (path) => exactly.has(toRepoPath(path));
      return selectPaths(site.path, request.files ?? [], [...changed, ...among]);
    };
    const isNamed = request.exactly !== undefined || (request.files ?? []).length > 0;
    const isSelected = merge
      ? await selectForMerge(site, merge, isNamed ? select : null)
      : select([]);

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
    if (merge) await requireResolved(site, merge, tree);
    else if (committed.size === 0) throw nothingToCommit(skipped);

    const files = sortedPaths([...committed]);
    const selected = [...files, ...skipped];
    return work({ git, index, parent, tree, message, identity, selected, files, skipped });
  };
  // On the merge's own tree, so that incoming files that are ignored here are not left out.
  return scanWorktree(worktree, build, merge?.to);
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

function nothingToCommit(skipped: RepoPath[]): Refusal {
  if (skipped.length === 0) {
    return new Refusal('nothing_to_commit', 'There are no changes to commit.', {
      next: 'Change some files first. Ignored files are never committed.',
    });
  }
  return new Refusal(
    'nothing_to_commit',
    `The only changes are ones that cannot be committed: ${someNames(skipped)}.`,
    {
      next: "To commit a nested repository's files, remove its .git folder. Edits inside a submodule belong in the submodule's own project.",
      files: skipped,
    },
  );
}
