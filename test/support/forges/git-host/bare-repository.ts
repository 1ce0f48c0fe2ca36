import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { looseRef } from '../../../../server/git/loose-ref';

export const GIT_ENV = {
  PATH: '/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Forge',
  GIT_AUTHOR_EMAIL: 'forge@example.test',
  GIT_COMMITTER_NAME: 'Forge',
  GIT_COMMITTER_EMAIL: 'forge@example.test',
};

export const ACCESS_FILE = 'access.json';

export interface Access {
  isPublic: boolean;
  isReachable: boolean;
  /** Of those who may push. */
  tokens: string[];
}

export type MergeMethod = 'squash' | 'merge' | 'rebase';

const CONFIG = `[core]
  bare = true
[receive]
  autogc = false
  hideRefs = refs/pull
  hideRefs = refs/merge-requests
[uploadpack]
  allowAnySHA1InWant = true
`;

const PRE_RECEIVE = `#!/bin/sh
while read -r old new ref; do
  if grep -qxF "$ref" protected; then cat protected-message >&2; exit 1; fi
done
`;

const POST_RECEIVE = `#!/bin/sh
while read -r old new ref; do
  while read -r branch follower; do
    case $new in *[!0]*) [ "$ref" != "$branch" ] || git update-ref "$follower" "$new" ;; esac
  done <followers
done
`;

/** A forge's side of a repository. Its hooks and the front door read their rules from files. */
export class BareRepository {
  private readonly mergedTrees = new Map<string, string | null>();
  private readonly commits = new Set<string>();

  constructor(
    readonly folder: string,
    protectedPushMessage: string,
  ) {
    for (const name of ['hooks', 'objects', 'refs']) {
      mkdirSync(join(folder, name), { recursive: true });
    }
    this.write('HEAD', 'ref: refs/heads/main\n');
    this.write('config', CONFIG);
    this.write('hooks/pre-receive', PRE_RECEIVE);
    this.write('hooks/post-receive', POST_RECEIVE);
    this.write('protected-message', `${protectedPushMessage}\n`);
    this.setProtected([]);
    this.setFollowers([]);
  }

  setAccess(access: Access) {
    this.write(ACCESS_FILE, JSON.stringify(access));
  }

  setProtected(branches: string[]) {
    this.write('protected', branches.map((branch) => `refs/heads/${branch}\n`).join(''));
  }

  /** Each `ref` then moves with every push to its branch. */
  setFollowers(followers: { branch: string; ref: string }[]) {
    this.write('followers', followers.map((f) => `refs/heads/${f.branch} ${f.ref}\n`).join(''));
  }

  git(...args: string[]) {
    const { status, stdout, stderr } = this.run(args);
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return stdout.trimEnd();
  }

  /** Nothing packs the refs here, so each is a file, which spares every API call a run of git. */
  commitAt(ref: string) {
    return looseRef(this.folder, ref);
  }

  tip(branch: string) {
    return this.commitAt(`refs/heads/${branch}`);
  }

  /** Nothing collects garbage here, so git is asked about an id only until it has been found. */
  hasCommit(name: string) {
    if (this.commits.has(name)) return true;
    const { status, stdout } = this.run(['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
    if (status === 0) this.commits.add(stdout.trim());
    return status === 0;
  }

  isAncestor(ancestor: string, commit: string) {
    return this.run(['merge-base', '--is-ancestor', ancestor, commit]).status === 0;
  }

  /** Of two commits, given by id. Null for a conflict. */
  mergedTree(ours: string, theirs: string) {
    const pair = `${ours} ${theirs}`;
    if (!this.mergedTrees.has(pair)) {
      const { status, stdout } = this.run(['merge-tree', '--write-tree', ours, theirs]);
      this.mergedTrees.set(pair, status === 0 ? stdout.trim() : null);
    }
    return this.mergedTrees.get(pair) ?? null;
  }

  /** Gives the branch's new tip, or null for a conflict. */
  merge(branch: string, head: string, method: MergeMethod, message: string) {
    const old = this.tip(branch)!;
    const tree = this.mergedTree(old, head);
    if (tree === null) return null;
    const parents = method === 'merge' ? [old, head] : [old];
    const tip = method === 'rebase' ? this.replay(old, head) : this.commit(tree, parents, message);
    if (tip !== null) this.git('update-ref', `refs/heads/${branch}`, tip, old);
    return tip;
  }

  private replay(onto: string, head: string) {
    let tip = onto;
    const commits = this.git('rev-list', '--reverse', '--no-merges', `${onto}..${head}`);
    for (const commit of commits.split('\n').filter(Boolean)) {
      // With that parent, the merge base is the commit's own parent, as in a cherry-pick.
      const tree = this.mergedTree(this.commit(`${tip}^{tree}`, [`${commit}^`], 'Ours'), commit);
      if (tree === null) return null;
      // A rebase keeps the author and the date.
      const facts = this.git('log', '-1', '--format=%an%x00%ae%x00%aI%x00%B', commit);
      const [name = '', email = '', date = '', message = ''] = facts.split('\0');
      const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
      tip = this.run(['commit-tree', tree, '-p', tip, '-m', message], author).stdout.trim();
    }
    return tip;
  }

  private commit(tree: string, parents: string[], message: string) {
    return this.git('commit-tree', tree, ...parents.flatMap((id) => ['-p', id]), '-m', message);
  }

  private run(args: string[], env = {}) {
    return spawnSync('git', args, {
      env: { ...GIT_ENV, ...env, GIT_DIR: this.folder },
      encoding: 'utf8',
    });
  }

  /** In one step, since a push may be reading the file. */
  private write(name: string, content: string) {
    const file = join(this.folder, name);
    writeFileSync(`${file}.new`, content, { mode: 0o755 });
    renameSync(`${file}.new`, file);
  }
}
