import { setTimeout as delay } from 'node:timers/promises';
import type { BranchName } from '../../shared/ids';
import { messageOf } from '../../shared/refusal';
import { unlessAborted } from '../../shared/unless-aborted';
import type { Variables } from '../home/pick-environment';
import { branchRef } from './branch-name';
import { NO_SSH_PROMPTS } from './environment';
import { explainOutput } from './explain-output';
import type { Repository } from './repository';
import type { Git } from './run-git';

export type FetchOutcome =
  | { kind: 'fetched' }
  | { kind: 'not_on_remote' }
  | { kind: 'failed'; reason: string };

const SILENCE_SECONDS = 5;
const TOTAL_SECONDS = 20;
/** A push, or an editor's own fetch, has moved the tracking ref meanwhile or is just writing it. */
const LOST_THE_REF = /cannot lock ref|incorrect old value|reference already exists|\.lock': File/;
const TRIES = 3;
const RETRY_MS = 50;

interface SharedFetch {
  outcome: Promise<FetchOutcome>;
  stop: AbortController;
  waiters: number;
}

interface FetchRequest {
  remote: string;
  branch: BranchName;
  /** The remote's ref, if it is not that branch. */
  ref?: string;
  signal: AbortSignal;
}

/** Tasks that start together share one fetch; several would fight over the ref's lock. */
const running = new Map<string, SharedFetch>();

export function trackingRef(remote: string, branch: BranchName): string {
  return `refs/remotes/${remote}/${branch}`;
}

/** Updates the branch's tracking ref and nothing else. Rejects only when `signal` aborts. */
export async function fetchBranch(
  repo: Repository,
  { remote, branch, ref = branchRef(branch), signal }: FetchRequest,
): Promise<FetchOutcome> {
  signal.throwIfAborted();
  const key = JSON.stringify([repo.commonDir, remote, ref]);
  const stop = new AbortController();
  const fetch = running.get(key) ?? {
    outcome: runFetch(repo, remote, `+${ref}:${trackingRef(remote, branch)}`, stop.signal),
    stop,
    waiters: 0,
  };
  running.set(key, fetch);
  fetch.waiters += 1;

  try {
    return await unlessAborted(fetch.outcome, signal);
  } finally {
    fetch.waiters -= 1;
    if (fetch.waiters === 0) {
      running.delete(key);
      fetch.stop.abort();
    }
  }
}

async function runFetch(
  repo: Repository,
  remote: string,
  refspec: string,
  signal: AbortSignal,
): Promise<FetchOutcome> {
  const deadline = AbortSignal.timeout(TOTAL_SECONDS * 1000);
  const fetchWith = async (git: Git): Promise<void> => {
    const [{ simpleGit }, env] = await Promise.all([
      import('simple-git'),
      fetchVariables(repo, git),
    ]);
    await simpleGit({
      baseDir: repo.root,
      abort: AbortSignal.any([signal, deadline]),
      timeout: { block: SILENCE_SECONDS * 1000 },
      // The environment is already an allow-list, and its settings are lazy's or the user's own.
      allowEnvironment: Object.keys(env),
      allowConfig: Object.keys(env).flatMap((name) =>
        name.startsWith('GIT_CONFIG_KEY_') ? [env[name] ?? ''] : [],
      ),
    })
      .env(env)
      .raw([
        'fetch',
        // Output tells a slow fetch from a silent one, and spares simple-git's wait for it.
        ...['--verbose', '--progress'],
        ...['--no-tags', '--no-prune', '--no-recurse-submodules', '--no-write-fetch-head'],
        // Without this, a mirroring refspec in the config would move the local branch too.
        '--refmap=',
        '--',
        remote,
        refspec,
      ]);
  };
  const fetchDespiteOthers = async (git: Git, triesLeft = TRIES): Promise<void> => {
    try {
      await fetchWith(git);
    } catch (error) {
      if (triesLeft === 1 || !LOST_THE_REF.test(messageOf(error))) throw error;
      await delay(RETRY_MS);
      await fetchDespiteOthers(git, triesLeft - 1);
    }
  };
  try {
    const git = await repo.remoteGit();
    await fetchDespiteOthers(git).catch(async (error: unknown) => {
      const signedIn = await git.signedInAfter(messageOf(error));
      if (signedIn === null) throw error;
      await fetchDespiteOthers(signedIn);
    });
    return { kind: 'fetched' };
  } catch (error) {
    const message = messageOf(error);
    if (message.includes("couldn't find remote ref")) return { kind: 'not_on_remote' };
    const timedOut = deadline.aborted || message.includes('block timeout');
    return {
      kind: 'failed',
      reason: timedOut ? 'the remote did not answer in time' : explainOutput(message),
    };
  }
}

/** simple-git ends only git itself, so its transports get time-outs of their own. */
export async function fetchVariables(repo: Repository, { env }: Git): Promise<Variables> {
  const seconds = SILENCE_SECONDS + 1;
  const ownSsh =
    env.GIT_SSH_COMMAND ?? env.GIT_SSH ?? (await repo.settings()).get('core.sshcommand');
  const ssh = `ssh -o BatchMode=yes -o ConnectTimeout=${seconds} -o ServerAliveInterval=${seconds}`;
  return {
    ...env,
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: String(seconds),
    ...NO_SSH_PROMPTS,
    ...(ownSsh === undefined ? { GIT_SSH_COMMAND: ssh } : {}),
  };
}
