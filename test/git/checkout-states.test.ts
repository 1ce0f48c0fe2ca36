import { describe } from 'vitest';
import { checkEach, type Case } from './check-accept';

function cases(name: string, table: Record<string, Case>) {
  describe(name, () => checkEach(table));
}

const dirty = (...files: string[]): Case['refused'] => ['checkout_dirty', ...files];
const busy = (says: string): Case => ({ refused: ['checkout_busy'], says });
/** A branch `side` and a `main` that both changed `b`. */
const DIVERGED = `git switch -qc side; echo side >b; commit; git switch -q main; echo main >b; commit`;
const IN_LINKED = 'git switch -q --detach; git worktree add -q ../linked main';

cases('where the target is checked out', {
  'nowhere, with HEAD detached at it': {
    user: 'git switch -q --detach; echo 1 >a',
    checkout: null,
  },
  'in a second worktree': { user: IN_LINKED, checkout: '../linked', after: 'holds ../linked/c c' },
  'in a second worktree that has an edit': {
    user: `${IN_LINKED}; echo mine >../linked/a`,
    checkout: '../linked',
    refused: dirty('a'),
  },
  'in a locked worktree': {
    user: `${IN_LINKED}; git worktree lock ../linked`,
    checkout: '../linked',
  },
  'in a locked worktree that is away': {
    user: `${IN_LINKED}; git worktree lock ../linked; mv ../linked ../away`,
    refused: ['checkout_missing'],
    says: 'git worktree unlock',
  },
  'in a worktree whose folder now holds another repository': {
    user: `${IN_LINKED}; rm -r ../linked; git clone -q . ../linked`,
    refused: ['checkout_missing'],
  },
  'in a worktree that was made without files': {
    user: 'git switch -q --detach; git worktree add -q --no-checkout ../linked main',
    task: 'echo c >c',
    checkout: '../linked',
    refused: ['checkout_busy'],
    says: 'no index',
  },
  'while an unrelated worktree is missing': {
    user: 'git worktree add -q -b other ../other; rm -r ../other',
  },
  'with its git dir elsewhere': { init: '--separate-git-dir ../elsewhere.git' },
  'under another name, as the target': {
    user: 'git symbolic-ref refs/heads/master refs/heads/main',
    target: 'master',
    after: 'holds c c; git symbolic-ref refs/heads/master',
  },
  'under another name, as HEAD': {
    user: 'git symbolic-ref refs/heads/master refs/heads/main; git symbolic-ref HEAD refs/heads/master',
  },
  'by a HEAD that is a symbolic link': { user: 'ln -sf refs/heads/main .git/HEAD' },
});

cases('an operation in progress', {
  'a merge with conflicts': { user: `${DIVERGED}; fails git merge side`, ...busy('merge') },
  'a rebase by patches': { user: `${DIVERGED}; fails git rebase --apply side`, ...busy('rebase') },
  'a rebase of the target in another worktree': {
    user: `${DIVERGED}; ${IN_LINKED}; fails git -C ../linked rebase side`,
    ...busy('linked'),
  },
  'a rebase of another branch that will move the target': {
    user: `echo 1 >x; commit; git switch -qc top; echo 2 >x; commit
      GIT_SEQUENCE_EDITOR='echo break >>' git rebase -i --update-refs $BASE`,
    ...busy('rebase'),
  },
  'a rebase of another branch onto the target': {
    user: `${DIVERGED}; fails git rebase main side`,
    checkout: null,
    after: 'git rebase --abort; git cat-file -e main:c',
  },
  am: { user: `${DIVERGED}; git format-patch -1 --stdout side | fails git am`, ...busy('git am') },
  'a series of cherry-picks, between two of them': {
    user: `${DIVERGED}; fails git cherry-pick side $TASK; commit`,
    ...busy('cherry-pick'),
  },
  'conflicts from a stash': {
    user: 'echo 1 >b; git stash -q; echo 2 >b; commit; fails git stash pop',
    refused: ['checkout_busy', 'b'],
  },
  'a squash merge that is not committed yet': {
    user: 'git switch -qc side; echo side >b; commit; git switch -q main; git merge --squash side',
    after: 'test -e .git/SQUASH_MSG',
  },
});

/** Git compares only size and time here, and both are as it recorded them. */
const hiddenEdit = (settings: string) => `${settings}; touch -t 200001010000 a
  git update-index --refresh; echo z >a; touch -t 200001010000 a; test -z "$(git status -s)"`;

cases("the user's work on a file that the task touches", {
  'the same edit': { user: 'echo task >a', refused: dirty('a') },
  'the same edit, staged': { user: 'echo task >a; git add a', refused: dirty('a') },
  'an edit that is only in the index': {
    user: 'echo 1 >a; git add a; echo a >a',
    refused: dirty('a'),
  },
  'a staged deletion': { user: 'git rm -q a', refused: dirty('a') },
  'a file that is no longer tracked': { user: 'git rm -q --cached a', refused: dirty('a') },
  'a staged rename away': { user: 'git mv a z', refused: dirty('a') },
  'a staged rename onto it': { user: 'git mv b c', refused: dirty('c') },
  'an intent to add': { user: 'echo 1 >c; git add -N c', refused: dirty('c') },
  'a new mode': { user: 'chmod +x a', refused: dirty('a') },
  'an edit to a file that the task deletes': {
    task: 'rm a',
    user: 'echo 1 >a',
    refused: dirty('a'),
  },
  'the same deletion': { task: 'rm a', user: 'rm a', status: '' },
  'an edit of the same size in the second of the checkout': {
    user: 'echo z >a',
    refused: dirty('a'),
  },
  'an edit of the same size and time': {
    user: hiddenEdit('git config core.trustCtime false'),
    refused: dirty('a'),
    says: 'git status does not show',
  },
  'such an edit to a file that the task deletes': {
    task: 'rm a',
    user: hiddenEdit('git config core.checkStat minimal'),
    refused: dirty('a'),
  },
  'an edit under core.ignoreStat': {
    user: 'git config core.ignoreStat true; rm a; git checkout -q a; echo mine >a',
    refused: dirty('a'),
  },
  'assume-unchanged without an edit': { user: 'git update-index --assume-unchanged a' },
  'skip-worktree without an edit': { user: 'git update-index --skip-worktree a' },
  'flags and hidden edits on other files': {
    user: `git update-index --assume-unchanged b; git update-index --skip-worktree d/e
      echo mine >b; echo mine >d/e`,
    after: 'test "$(git ls-files -v b d/e)" = "$(printf "h b\\nS d/e")"',
  },
});

const FILE_TO_FOLDER = 'rm a; mkdir a; echo x >a/x';
const FOLDER_TO_FILE = 'rm -r d; echo d >d';
const FOLDER_TO_LINK = 'rm -r d; ln -s b d';
const LINKED_FOLDER = 'mv d ../outside; ln -s ../outside d';

cases('files, folders and links', {
  'a folder becomes a file over an untracked file': {
    task: FOLDER_TO_FILE,
    user: 'echo 1 >d/mine',
    refused: dirty('d/mine'),
  },
  'a folder becomes a link over an ignored file': {
    task: FOLDER_TO_LINK,
    user: 'mkdir d/deep; echo 1 >d/deep/mine; ignore deep',
    refused: dirty('d/deep/mine'),
  },
  'a folder becomes a file over empty folders': { task: FOLDER_TO_FILE, user: 'mkdir -p d/x/y' },
  'a folder goes, and its ignored file stays': { task: 'rm -r d', user: 'echo 1 >d/o; ignore o' },
  'an edited file becomes a folder': {
    task: FILE_TO_FOLDER,
    user: 'echo 1 >a',
    refused: dirty('a'),
  },
  'an edited file becomes a link': { task: 'ln -sf b a', user: 'echo 1 >a', refused: dirty('a') },
  'a link becomes a folder': {
    base: 'mkdir ../outside; echo 1 >../outside/x; ln -s ../outside l',
    task: 'rm l; mkdir l; echo task >l/x',
  },
  'a link that the user repointed': {
    base: 'ln -s a l',
    task: 'ln -sf b l',
    user: 'ln -sf z l',
    refused: dirty('l'),
  },
  'the user made a changed file a link': { user: 'ln -sf b a', refused: dirty('a') },
  'the user made a changed file a pipe': { user: 'rm a; mkfifo a', refused: dirty('a') },
  'the user made a deleted file an ignored folder': {
    task: 'rm a',
    user: `${FILE_TO_FOLDER}; ignore x`,
    refused: dirty('a'),
  },
  'an ignored link to nowhere is in the way': { user: 'ln -s z c; ignore c', refused: dirty('c') },
  'a parent of a new file is a link': { user: LINKED_FOLDER, refused: dirty('d') },
  'a parent of a deleted file is a link': { task: 'rm d/e', user: LINKED_FOLDER, status: '?? d' },
  'a changed file has a second hard link': { user: 'ln a ../twin' },
  'a nested repository is where a file goes': { user: 'git init -q c', refused: dirty('c/.git') },
  'a nested repository is where a folder goes': {
    user: 'git init -q d/n; cd d/n; echo 1 >x; commit',
    refused: dirty('d/n'),
  },
  'a nested repository is elsewhere': { user: 'git init -q z; cd z; echo 1 >x; commit' },
  'a new mode': { task: 'chmod +x a', after: 'test -x a' },
  'a new mode without core.fileMode': {
    task: 'chmod +x a',
    user: 'git config core.fileMode false; chmod +x b',
  },
  'links without core.symlinks': {
    base: 'ln -s a l',
    task: 'ln -sf b l',
    user: 'git config core.symlinks false; rm l; git checkout -q l',
    after: 'holds l b',
  },
});

cases('names', {
  'a rename that changes only case': { task: 'mv a A', user: 'git config core.ignoreCase true' },
  'an untracked file whose name is not UTF-8': {
    task: `echo task >"$(printf 'caf\\351')"`,
    user: `echo mine >"$(printf 'caf\\351')"; ignore 'caf*'`,
    refused: dirty('caf\ufffd'),
  },
  'an edit to a file with quotes, a glob and a line break in its name': {
    base: `echo 1 >"$(printf ':*"\\n-x')"`,
    task: `echo 2 >"$(printf ':*"\\n-x')"`,
    user: `echo mine >"$(printf ':*"\\n-x')"`,
    refused: dirty(':*"\n-x'),
  },
  'files named like commits and refs': {
    task: 'echo 1 >HEAD; echo 1 >main',
    user: 'echo 1 >$BASE',
  },
  'a name that is too long for the disk': {
    task: `git update-index --add --cacheinfo "100644,$(git rev-parse :a),$(printf %0300d 0)"
      git commit -qm Long; git update-index --skip-worktree "$(printf %0300d 0)"; echo task >a`,
    refused: ['disk_refused'],
    says: 'too long',
  },
});

if (process.platform === 'linux') {
  cases('core.ignoreCase on a disk that tells case apart', {
    'a rename onto an ignored file': {
      task: 'mv a A',
      user: 'git config core.ignoreCase true; echo mine >A; ignore A',
      refused: dirty('A'),
    },
  });
}

const LIBRARY = `git init -q ../library; (cd ../library; echo 1 >x; commit; echo 2 >x; commit)
  git -c protocol.file.allow=always submodule -q add ../library sub`;
const BUMP = 'git update-index --cacheinfo "160000,$(git -C ../library rev-parse HEAD~),sub"';

cases('submodules', {
  'a bump leaves the folder at its commit, with its edits': {
    base: LIBRARY,
    task: BUMP,
    user: 'git config submodule.recurse true; echo mine >sub/x',
    after: 'test "$(git rev-parse :sub)" = "$(git -C ../library rev-parse HEAD~)"',
  },
  'a bump over a staged one': {
    base: LIBRARY,
    task: BUMP,
    user: 'git -C sub commit -q --allow-empty -m Mine; git add sub',
    refused: dirty('sub'),
  },
  'a removal leaves the folder': { base: LIBRARY, task: 'git rm -q sub', status: '?? sub/' },
  'one becomes a file': {
    base: LIBRARY,
    task: 'git rm -q sub; echo 1 >sub',
    refused: dirty('sub/.git', 'sub/x'),
  },
  'one becomes a folder': {
    base: LIBRARY,
    task: 'git rm -q sub; mkdir sub; echo 1 >sub/new',
    refused: dirty('sub'),
  },
});

const SPARSE = 'mkdir in; echo i >in/i';

cases('sparse checkouts and kinds of index', {
  'a change outside the cone stays off the disk': {
    base: SPARSE,
    task: 'echo task >d/e; echo n >d/n; echo task >in/i',
    user: 'git sparse-checkout set in',
    after: 'test ! -e d; holds in/i task',
  },
  'a sparse index stays sparse': {
    base: SPARSE,
    user: 'git sparse-checkout set --sparse-index in',
    after: 'git ls-files --sparse | grep -qx d/',
  },
  'an edit outside the cone': {
    base: SPARSE,
    task: 'echo task >d/e',
    user: 'git sparse-checkout set in; mkdir d; echo mine >d/e',
    refused: dirty('d/e'),
  },
  'staged and ignored files outside the cone': {
    base: SPARSE,
    task: 'echo task >a',
    user: `git sparse-checkout set in; mkdir d; echo 1 >d/staged; git add --sparse d/staged
      echo 1 >d/ignored; ignore ignored`,
  },
  'patterns without a cone': {
    user: `git sparse-checkout set --no-cone '/*' '!/a'`,
    after: 'test ! -e a',
  },
  'an untracked cache': {
    user: 'git config core.untrackedCache true; echo 1 >d/u; GIT_OPTIONAL_LOCKS=1 git status',
  },
  'a file monitor that reports no change': {
    user: `printf '#!/bin/sh\\nprintf "token\\\\\\\\0"' >$HOME/monitor; chmod +x $HOME/monitor
      git config core.fsmonitor $HOME/monitor; touch -t 200001010000 a
      for round in 1 2; do GIT_OPTIONAL_LOCKS=1 git status; done; echo mine >a`,
    refused: dirty('a'),
  },
  'a split index whose shared part expires at once': {
    user: `git config core.splitIndex true; git config splitIndex.maxPercentChange 0
      git config splitIndex.sharedIndexExpire now; git update-index --split-index
      : >.git/refs/heads/main.lock`,
    refused: ['ref_locked'],
  },
  'feature.manyFiles': { base: 'git config feature.manyFiles true' },
});
