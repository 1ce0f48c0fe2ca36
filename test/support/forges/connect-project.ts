// Nothing here imports vitest, so that the extension-host suite can use it.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { StoredCredentials } from '../../../server/home/stored-credentials';
import type { ForgeKind } from '../../../shared/forge';
import type { TestRepository } from './test-forge';

/** Makes `origin` the project's remote and pushes `main`. Git itself is given no credentials. */
export async function connectProject(
  { root, env }: { root: string; env: Record<string, string> },
  kind: ForgeKind,
  origin: TestRepository,
) {
  // A stand-in may be served by this very process, which a synchronous git would block.
  const git = (...args: string[]) => promisify(execFile)('git', args, { cwd: root, env });
  await git('remote', 'add', 'origin', origin.cloneUrl);
  await git('push', '--quiet', origin.colleagueUrl, 'main');
  await origin.untilNotEmpty?.();
  await git('update-ref', 'refs/remotes/origin/main', 'main');
  return {
    /** The table of lazy.toml. Nothing is polled while a test runs, unless the test asks. */
    remote: { driver: kind, api_url: origin.apiUrl, poll_interval: 3600 },
    storeToken: (token: string) => new StoredCredentials(env.LAZY_HOME, { env }).set(kind, token),
  };
}
