import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe } from 'vitest';
import { describeIf } from '../support/requirements';
import { checkEach } from './check-accept';

const ROT13 = `git config filter.x.clean 'tr a-z n-za-m'; git config filter.x.smudge 'tr a-z n-za-m'`;

describe('conversions', () =>
  checkEach({
    'core.autocrlf': {
      user: 'git config core.autocrlf true; rm a; git checkout -q a',
      after: 'holds a "task\\r"',
    },
    'core.autocrlf over an edit': {
      user: 'git config core.autocrlf true; printf "z\\r\\n" >a',
      refused: ['checkout_dirty', 'a'],
    },
    'core.autocrlf and core.safecrlf over a file that was committed with CRLF': {
      base: 'printf "a\\r\\n" >a',
      user: 'git config core.autocrlf input; git config core.safecrlf true',
    },
    'attributes that arrive in the same commit': {
      task: 'echo "c eol=crlf" >.gitattributes; echo c >c',
      after: 'holds c "c\\r"',
    },
    'attributes that go in the same commit': {
      base: 'echo "a eol=crlf" >.gitattributes',
      task: 'rm .gitattributes; echo task >a',
      user: 'rm a; git checkout -q a; touch -t 200001010000 a',
      after: 'holds a task',
    },
    ident: {
      base: `echo 'a ident' >.gitattributes; echo '$Id$' >a`,
      task: `echo '$Id$ task' >a`,
      user: 'rm a; git checkout -q a',
      after: 'grep -q "$(git rev-parse :a)" a',
    },
    'working-tree-encoding': {
      base: `echo 'a working-tree-encoding=UTF-16LE' >.gitattributes; printf 'a\\0' >a`,
      task: `printf 't\\0' >a`,
      after: 'test $(wc -c <a) = 2; test "$(git show :a)" = t',
    },
    'a filter': { base: `${ROT13}; attributes 'a filter=x'`, after: 'holds a task' },
    'a filter that cannot read the old file': {
      base: `${ROT13}; attributes 'a filter=x'`,
      user: 'git config filter.x.clean false; git config filter.x.required true',
      refused: ['filter_failed'],
    },
    'a filter that fails after converted files were written': {
      task: 'echo "a eol=crlf" >.gitattributes; echo task >a; rm b; ln -s a c; echo z >z',
      user: `attributes 'z filter=x'; git config filter.x.smudge 'echo no key >&2; false'
        git config filter.x.required true; echo mine >d/e`,
      refused: ['filter_failed'],
      says: 'no key',
    },
    'a filter that can write neither the new file nor the old one': {
      base: `${ROT13}; attributes 'b filter=x'`,
      task: 'echo task >a; echo task >b',
      user: 'git config filter.x.smudge false; git config filter.x.required true',
      refused: ['filter_failed'],
    },
    'an optional filter that is missing': {
      user: `attributes 'c filter=x'; git config filter.x.smudge no-such-program`,
    },
    'a filter that is named and not defined': { user: `attributes '* filter=x'` },
  }));

const LFS = `git lfs install --local --skip-repo; echo '*.bin filter=lfs -text' >.gitattributes
  echo old >x.bin`;

describeIf('git-lfs', 'Git LFS', () =>
  checkEach({
    'a changed file': { base: LFS, task: 'echo new >x.bin', after: 'holds x.bin new' },
    'a changed file that the user edited': {
      base: LFS,
      task: 'echo new >x.bin',
      user: 'echo own >x.bin',
      refused: ['checkout_dirty', 'x.bin'],
    },
    'a file whose content is nowhere to be had': {
      base: LFS,
      task: 'echo task >a; echo new >x.bin',
      user: `rm $(grep -rl new .git/lfs/objects)`,
      refused: ['filter_failed'],
    },
  }),
);

const LINES = 'seq 1 20 >a';
const BOTH_EDIT = { task: 'echo task >a', refused: ['conflict', 'a'] as [string, string] };

describe('merge settings', () =>
  checkEach({
    'merge.autoStash over an edit': {
      user: 'git config merge.autoStash true; echo mine >a',
      refused: ['checkout_dirty', 'a'],
    },
    'options that would pick a side': {
      ...BOTH_EDIT,
      user: `git config branch.main.mergeOptions '-X ours'; git config pull.twohead ours
        echo mine >a; commit`,
    },
    'merge.renames off': {
      base: LINES,
      task: 'echo task >>a',
      user: 'git config merge.renames false; git config diff.renames false; git mv a z; commit',
      after: 'test ! -e a; grep -q task z',
    },
    'merge.directoryRenames on': {
      task: 'echo n >d/n',
      user: 'git config merge.directoryRenames true; git mv d moved; commit',
      refused: ['conflict', 'moved/n'],
    },
    'a resolution that rerere has recorded': {
      ...BOTH_EDIT,
      user: `git config rerere.enabled true; git config rerere.autoUpdate true; echo mine >a; commit
        fails git merge $TASK; echo both >a; commit; git reset -q --hard HEAD~`,
    },
    "a driver that the user's own attributes choose": {
      task: 'echo task >a',
      user: `attributes 'a merge=union'; echo mine >a; commit`,
      after: 'holds a "mine\\ntask"',
    },
    'a driver that fails': {
      ...BOTH_EDIT,
      user: `attributes 'a merge=x'; git config merge.x.driver false; echo mine >a; commit`,
    },
    "attr.tree, with the task's attributes": {
      ...BOTH_EDIT,
      task: 'echo task >a; echo "a merge=union" >.gitattributes',
      user: 'git config attr.tree $TASK; echo mine >a; commit',
    },
  }));

const SSH_SIGNING = `git config commit.gpgSign true; git config gpg.format ssh
  git config user.signingKey $HOME/key`;

describe('commits and refs', () =>
  checkEach({
    'signing with an ssh key': {
      user: `${SSH_SIGNING}; ssh-keygen -q -t ed25519 -N '' -f $HOME/key`,
      after: `echo "user@example.test $(cat $HOME/key.pub)" >$HOME/signers
        git -c gpg.ssh.allowedSignersFile=$HOME/signers verify-commit main`,
    },
    'signing with a key that needs a passphrase': {
      user: `${SSH_SIGNING}; ssh-keygen -q -t ed25519 -a 1 -N passphrase -f $HOME/key`,
      refused: ['signing_failed'],
    },
    'hooks in core.hooksPath': {
      user: `mkdir $HOME/hooks; git config core.hooksPath $HOME/hooks; cd $HOME/hooks
        for hook in reference-transaction post-index-change pre-commit post-merge; do
          printf '#!/bin/sh\\n: >$HOME/ran; exit 1' >$hook; chmod +x $hook; done
        git config --global alias.read-tree '!false'`,
      after: 'test ! -e $HOME/ran',
    },
    'core.sharedRepository': {
      init: '--shared=group',
      after: `test -z "$(find .git/index .git/refs/heads .git/logs .git/objects -type d ! -perm -g+w)"
        test -n "$(find .git/index -perm -g+w)"`,
    },
    'the reflog': { after: 'test "$(git rev-parse main@{1})" = $BASE' },
    'no reflog': { user: 'git config core.logAllRefUpdates false; rm -r .git/logs' },
    "a tag with the target's name": {
      user: 'git tag main $TASK; git pack-refs --all',
      after: 'test "$(git rev-parse refs/tags/main)" = $TASK',
    },
    "someone else's packed-refs.lock": { user: 'git pack-refs --all; : >.git/packed-refs.lock' },
    "someone else's lock in another worktree": {
      user: 'git worktree add -q -b other ../other; : >.git/worktrees/other/index.lock',
    },
    "a replacement for the task's file": {
      user: 'git replace $(git rev-parse $TASK:a) $(git rev-parse :b)',
      after: 'holds a task',
      status: '',
    },
    'a graft that cuts the history': {
      user: 'echo 1 >b; commit; git rev-parse HEAD >.git/info/grafts',
      after: 'holds a task; holds b 1',
    },
    'SHA-256': { init: '--object-format=sha256', user: 'echo 1 >b; commit' },
    'SHA-256 over an edit': {
      init: '--object-format=sha256',
      user: 'echo z >a',
      refused: ['checkout_dirty', 'a'],
    },
  }));

const git = join(process.env.LAZY_TEST_GIT_DIR ?? '', 'git');
const version = execFileSync(git, ['version'], { encoding: 'utf8' }).split(' ')[2];

if (version.localeCompare('2.45', 'en', { numeric: true }) >= 0) {
  const init = '--ref-format=reftable';
  describe('reftable', () =>
    checkEach({
      'a target that is checked out': { init },
      'a target that is not': { init, user: 'git switch -qc other', checkout: null },
      'a target under another name': {
        init,
        user: 'git symbolic-ref refs/heads/master refs/heads/main',
        target: 'master',
      },
      'a revert in progress': { init, user: 'git revert -n HEAD', refused: ['checkout_busy'] },
      "someone else's lock": {
        init,
        user: ': >.git/reftable/tables.list.lock',
        refused: ['ref_locked'],
      },
    }));
}
