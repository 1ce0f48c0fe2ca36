import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Forge, NewRequest, Squash } from '../../../server/forge/drivers/forge';
import { forgeNetwork } from '../../../server/forge/drivers/network';
import { driverFor } from '../../../server/forge/drivers/registry';
import type { ForgeSite } from '../../../server/forge/drivers/site';
import { looseRef } from '../../../server/git/loose-ref';
import type { TestForge } from '../../support/forges/test-forge';
import { sandbox } from '../../support/sandbox';

export const LINES = 'one\ntwo\nthree\nfour\nfive\n';

/** A repository on `server` whose `main` has the file `a`, a clone of it, and its driver. */
export async function drivenRepository(server: TestForge, options?: { isPublic?: boolean }) {
  const remote = await server.newRepository(options);
  const box = sandbox();
  const local = box.repository({ files: { a: LINES } });
  const gitDir = join(local.root, '.git');
  const network = forgeNetwork({ env: {} });
  const connect = (changes?: Partial<ForgeSite>) =>
    driverFor(server.kind, {
      apiUrl: remote.apiUrl,
      repository: remote.path,
      token: remote.token,
      network,
      ...changes,
    });
  const forge = await connect();
  // A stand-in answers from this process, so git must not block it.
  const git = async (...args: string[]) => {
    const { stdout } = await promisify(execFile)('git', args, { cwd: local.root, env: box.env });
    return stdout.trimEnd();
  };
  await git('push', remote.colleagueUrl, 'main');
  await remote.untilNotEmpty?.();

  /** Commits on `branch`, which starts at `main` if it is new, and gives its head. */
  async function push(branch: string, files: Record<string, string>) {
    const isNew = looseRef(gitDir, `refs/heads/${branch}`) === null;
    local.git('checkout', '--quiet', ...(isNew ? ['-b', branch, 'main'] : [branch]));
    const head = local.commit(files);
    await git('push', remote.colleagueUrl, branch);
    return head;
  }

  /** The driver's request from a new branch, by default one that changes the second line of `a`. */
  async function open(
    request: Partial<NewRequest> = {},
    files: Record<string, string> = { a: LINES.replace('two', 'TWO') },
  ) {
    const { branch = 'lazy/fix' } = request;
    await push(branch, files);
    const usual = { base: 'main', title: 'Fix it', body: 'Because.', isDraft: false };
    return forge.openRequest({ ...usual, branch, ...request });
  }

  /** The commit that a ref of the forge's points at, fetched. */
  async function fetch(ref: string) {
    await git('fetch', remote.colleagueUrl, ref);
    return readFileSync(join(gitDir, 'FETCH_HEAD'), 'utf8').split('\t')[0]!;
  }

  return { remote, local, git, forge, connect, push, open, fetch };
}

/** The outcome once the forge has made up its mind. Gitea runs git dozens of times for each try. */
export async function settledMerge(
  forge: Forge,
  { number, head }: { number: number; head: string },
  message: Omit<Squash, 'head'> = { subject: 'Fix it', body: '' },
) {
  for (; ; await setTimeout(750)) {
    const outcome = await forge.merge(number, { head, ...message });
    if (outcome.kind !== 'busy') return outcome;
  }
}
