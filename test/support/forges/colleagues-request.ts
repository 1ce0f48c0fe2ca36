// Nothing here imports vitest, so that the extension-host suite can use it.
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { TestRepository } from './test-forge';

/** Opens a request into `main` that adds one file, from a clone that the project knows nothing of. */
export async function colleaguesRequest(
  { env }: { env: Record<string, string> },
  origin: TestRepository,
  branch: string,
) {
  const cwd = await mkdtemp(join(tmpdir(), 'lazy-test-colleague-'));
  const identity = ['-c', 'user.name=Colleague', '-c', 'user.email=colleague@example.com'];
  const git = (...args: string[]) =>
    promisify(execFile)('git', [...identity, ...args], { cwd, env });
  try {
    await git('clone', '--quiet', '--branch', 'main', origin.colleagueUrl, '.');
    await writeFile(join(cwd, branch), 'theirs\n');
    await git('add', branch);
    await git('commit', '--quiet', '--message', `Add ${branch}`);
    await git('push', '--quiet', 'origin', `HEAD:refs/heads/${branch}`);
  } finally {
    await rm(cwd, { recursive: true });
  }
  return origin.openRequest({ branch, base: 'main', title: `Their ${branch}` });
}
