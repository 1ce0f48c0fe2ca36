import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { BranchName, CommitId, RepoPath } from '../../shared/ids';
import { LIMITS } from '../../shared/limits';
import { Refusal } from '../../shared/refusal';
import { Ancestry } from './ancestry';
import { branchRef, isBranchName } from './branch-name';
import { type CaBundle, trusting } from './ca-bundle';
import { gitEnvironment } from './environment';
import { userIdentity, type Identity } from './identity';
import { looseRef } from './loose-ref';
import { type FindLogin, RemoteGit } from './remote-git';
import { Git, GitError } from './run-git';
import { SettingsCache, type Settings } from './settings';

const OLDEST_GIT = { major: 2, minor: 38 };

/** The user's repository. `root` is their checkout, which may itself be a linked worktree. */
export class Repository {
  readonly root: string;
  readonly commonDir: string;
  /** Git with the fixed guards only. `git()` adds the ones that depend on the settings. */
  readonly baseGit: Git;
  private readonly caBundle: CaBundle | undefined;
  private readonly findLogin: FindLogin;
  private readonly ancestry: Ancestry;
  private readonly settingsCache: SettingsCache;
  private supportedVersion: string | null = null;
  private hasCommits = false;

  constructor(options: {
    root: string;
    commonDir: string;
    env: NodeJS.ProcessEnv;
    caBundle?: CaBundle;
    findLogin?: FindLogin;
  }) {
    this.findLogin = options.findLogin ?? (() => Promise.resolve(null));
    this.caBundle = options.caBundle;
    this.root = options.root;
    this.commonDir = options.commonDir;
    this.baseGit = new Git(this.root, gitEnvironment(options.env));
    this.ancestry = new Ancestry(this.commonDir, () => this.git());
    this.settingsCache = new SettingsCache(this.baseGit, () => [
      join(this.commonDir, 'config'),
      join(this.rootGitDir(), 'config.worktree'),
      // `includeIf "onbranch:…"` depends on it.
      join(this.rootGitDir(), 'HEAD'),
    ]);
  }

  async requireUsable(): Promise<void> {
    await this.requireRecentGit();
    this.hasCommits ||= (await this.text(['rev-list', '--max-count=1', '--all'])) !== '';
    if (!this.hasCommits) {
      throw new Refusal('no_commits', 'This repository has no commits for a task to start from.', {
        next: 'Make a first commit.',
        command: 'git commit --allow-empty -m "Initial commit"',
      });
    }
    await this.identity();
  }

  /** Such as `2.39.5`. */
  async gitVersion(): Promise<string> {
    if (this.supportedVersion !== null) return this.supportedVersion;
    const output = await this.baseGit.text(['version']);
    return /\d+(\.\d+)+/.exec(output)?.[0] ?? output;
  }

  async identity(): Promise<Identity> {
    return userIdentity(await this.settings(), this.baseGit.env);
  }

  async branchTip(branch: BranchName): Promise<CommitId | null> {
    if (!isBranchName(branch)) return null;
    return looseRef(this.commonDir, branchRef(branch)) ?? this.resolve(branchRef(branch));
  }

  async resolve(revision: string): Promise<CommitId | null> {
    if (/^[-^]|\0/.test(revision)) return null;
    const git = await this.git();
    const args = ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`];
    const { code, stdout, stderr } = await git.run(args, { expect: [0, 1, 128] });
    // `main@{upstream}` without an upstream is fatal to git, but here it is just not a commit.
    if (code === 128 && !revision.includes('@{')) throw new GitError('rev-parse', 'exit', stderr);
    return code === 0 ? stdout.toString().trim() : null;
  }

  /** A commit counts as its own ancestor. */
  isAncestor(ancestor: CommitId, descendant: CommitId): Promise<boolean> {
    return this.ancestry.isAncestor(ancestor, descendant);
  }

  mergeBase(a: CommitId, b: CommitId): Promise<CommitId | null> {
    return this.ancestry.mergeBase(a, b);
  }

  isKnownSoleBase(base: CommitId, a: CommitId, b: CommitId): boolean {
    return this.ancestry.isSoleBase(base, a, b);
  }

  /** `lazy` and `lazy/` both give `lazy/x`; the empty prefix gives every branch. */
  async branchesUnder(prefix: string): Promise<BranchName[]> {
    const folder = branchRef(prefix).replace(/\/*$/, '/');
    const output = await this.text(['for-each-ref', '--format=%(refname:lstrip=2)', folder]);
    return output === '' ? [] : output.split('\n');
  }

  /** Follows links within the commit. Null for anything but a file of at most `LIMITS.text`. */
  async readFile(commit: CommitId, path: RepoPath): Promise<string | null> {
    if (/[\0\n]|^\.\.?\//.test(path)) return null;
    const git = await this.git();
    try {
      const { stdout } = await git.run(['cat-file', '--batch=%(objecttype)', '--follow-symlinks'], {
        input: `${commit}:${path}\n`,
        maxBytes: 'blob\n'.length + LIMITS.text + '\n'.length,
      });
      const output = stdout.toString();
      return output.startsWith('blob\n') ? output.slice('blob\n'.length, -1) : null;
    } catch (error) {
      if (error instanceof GitError && error.reason === 'too_much_output') return null;
      throw error;
    }
  }

  settings(): Promise<Settings> {
    return this.settingsCache.read();
  }

  /** Git in the user's checkout, for commands that leave its files and index alone. */
  async git(): Promise<Git> {
    return this.baseGit.with({ config: (await this.settings()).hooksOff() });
  }

  /** Like `git`, for commands that reach a remote. */
  async remoteGit(): Promise<RemoteGit> {
    const git = await this.git();
    const trusted = this.caBundle ? trusting(git, await this.settings(), this.caBundle) : git;
    return new RemoteGit(trusted, this.findLogin);
  }

  /** The git dir of `root`, which is not the common dir when `root` is a linked worktree. */
  rootGitDir(): string {
    const dotGit = join(this.root, '.git');
    if (!statSync(dotGit, { throwIfNoEntry: false })?.isFile()) return this.commonDir;
    return resolve(this.root, readFileSync(dotGit, 'utf8').slice('gitdir:'.length).trim());
  }

  private async text(args: readonly string[]): Promise<string> {
    return (await this.git()).text(args);
  }

  private async requireRecentGit(): Promise<void> {
    const version = await this.gitVersion();
    const [major = 0, minor = 0] = version.split('.').map(Number);
    if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) {
      this.supportedVersion = version;
      return;
    }
    const oldest = `${OLDEST_GIT.major}.${OLDEST_GIT.minor}`;
    throw new Refusal('git_too_old', `lazy needs git ${oldest} or later, and found ${version}.`, {
      next: 'Upgrade git, then restart the daemon.',
      command: 'lazy daemon restart',
    });
  }
}
