import { join, resolve } from 'node:path';
import type { BranchName, CommitId } from '../../shared/ids';
import { branchRef } from './branch-name';
import { namesIn } from './disk';
import { type GitConfig, NO_SSH_PROMPTS } from './environment';
import { fetchBranch, trackingRef } from './fetch-branch';
import { lfsRefusal, noSuchBranch, noSuchRemote, pushRefusal, timedOut } from './push-refusals';
import type { Repository } from './repository';
import { GitError, type Git, type RunOptions } from './run-git';
import type { Settings } from './settings';

export interface PushRequest {
  remote: string;
  branch: BranchName;
  /** What to send, if not the local branch's tip. */
  commit?: CommitId;
  /** The remote's tip, which is replaced even if that drops commits. Null if it must have no such branch. */
  lease?: CommitId | null;
  signal: AbortSignal;
  /** How long the remote may say nothing. A push that makes progress has no limit. */
  silenceMs?: number;
}

/** A server's own hooks can take a while. */
const SILENCE_MS = 120_000;

/**
 * Sends one branch to the branch of that name on the remote, and nothing else. It never prompts, and
 * forces only over `lease`. Repeatable. Rejects with a `Refusal`, or with the reason of an aborted `signal`.
 */
export async function pushBranch(repo: Repository, request: PushRequest): Promise<void> {
  const { remote, branch, lease, signal, silenceMs = SILENCE_MS } = request;
  const [settings, commit] = await Promise.all([
    repo.settings(),
    request.commit ?? repo.branchTip(branch),
  ]);
  if (!settings.namesIn('remote').includes(remote)) throw noSuchRemote(request);
  if (commit === null) throw noSuchBranch(request);

  const git = (await repo.remoteGit()).with({
    env: { ...NO_SSH_PROMPTS, GIT_LFS_FORCE_PROGRESS: '1' },
    config: narrowed(settings, request),
  });
  const limits = { signal, silenceMs };
  try {
    // First, so that the remote never has a commit whose large files it lacks.
    if (await hasLfsObjects(repo, settings)) {
      await sendLfsObjects(git, settings, request, commit, limits);
    }
    const { code, stdout, stderr } = await git.run(
      [
        ...['push', '--porcelain', '--progress', '--no-verify', '--no-follow-tags'],
        ...(lease === undefined ? [] : [`--force-with-lease=${branchRef(branch)}:${lease ?? ''}`]),
        ...['--', remote, `${commit}:${branchRef(branch)}`],
      ],
      { ...limits, expect: [0, 1, 128] },
    );
    if (code === 0) return;
    const refusal = pushRefusal(request, stdout.toString(), stderr);
    if (refusal.code !== 'push_behind' || !(await remoteHas(repo, request, commit))) throw refusal;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw error.reason === 'timeout' ? timedOut(request) : pushRefusal(request, '', error.stderr);
  }
}

/** Overrides the settings with which a push would send more, or move a local branch. */
function narrowed(settings: Settings, { remote, branch }: PushRequest): GitConfig {
  const minds = /^(check|on-demand|only)$/.test(settings.get('push.recursesubmodules') ?? '');
  // Git records a push in the ref that a fetch would write, which for a mirror is the branch
  // itself. That would take back whatever landed on it during the push.
  const fetchesIntoBranches = settings
    .all(`remote.${remote}.fetch`)
    .some((refspec) => /:refs\/(\*|heads\/)/.test(refspec));
  return {
    [`remote.${remote}.mirror`]: 'false',
    'push.autoSetupRemote': 'false',
    'push.recurseSubmodules': minds ? 'check' : 'no',
    ...(fetchesIntoBranches && { [`remote.${remote}.fetch`]: `^${branchRef(branch)}` }),
  };
}

/** The filter's settings prove nothing: `git lfs install` puts them in the user's global config. */
async function hasLfsObjects({ commonDir }: Repository, settings: Settings): Promise<boolean> {
  const storage = resolve(commonDir, settings.get('lfs.storage') ?? 'lfs');
  return (await namesIn(join(storage, 'objects'))).length > 0;
}

/** What LFS's own pre-push hook would do, since no hook runs. */
async function sendLfsObjects(
  git: Git,
  settings: Settings,
  request: PushRequest,
  commit: CommitId,
  limits: RunOptions,
): Promise<void> {
  const key = `remote.${request.remote}.pushurl`;
  const urls = settings.all(settings.get(key) === undefined ? `remote.${request.remote}.url` : key);
  // Git pushes to each of several addresses, but git-lfs only to one.
  const destinations = urls.length > 1 ? urls.map((url) => ({ [key]: url })) : [{}];
  const ref = branchRef(request.branch);
  const input = `${ref} ${commit} ${ref} ${'0'.repeat(commit.length)}\n`;
  for (const config of destinations) {
    const { code, stdout, stderr } = await git
      .with({ config })
      .run(['lfs', 'pre-push', '--', request.remote], { ...limits, input, expect: [0, 1, 2, 128] });
    if (code !== 0) throw lfsRefusal(request, `${stdout.toString()}\n${stderr}`);
  }
}

/** Someone may have pushed the commit already, and built on it. */
async function remoteHas(
  repo: Repository,
  { remote, branch, signal }: PushRequest,
  commit: CommitId,
): Promise<boolean> {
  const settings = await repo.settings();
  // A fetch tells nothing about any other address.
  if (settings.get(`remote.${remote}.pushurl`) !== undefined) return false;
  if (settings.all(`remote.${remote}.url`).length > 1) return false;
  if ((await fetchBranch(repo, { remote, branch, signal })).kind !== 'fetched') return false;
  const theirs = await repo.resolve(trackingRef(remote, branch));
  return theirs !== null && repo.isAncestor(commit, theirs);
}
