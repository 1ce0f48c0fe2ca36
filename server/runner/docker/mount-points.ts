import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { blockingParent, entryAt } from '../../git/disk';
import { toRawPath, toRepoPath } from '../../git/raw-path';
import { SANDBOX_PATHS, type LaunchSpec } from '../runner';
import { isOnAgentsGround, isWithin } from './mount-targets';

type Ground = Pick<LaunchSpec, 'worktree' | 'home' | 'hideFromGit'>;

/**
 * Makes the place for a mount in the worktree or the home. Left to the engine, it would be root's,
 * and wherever an agent's link points. No agent may be running there meanwhile.
 */
export async function provideMountPoint(
  ground: Ground,
  target: string,
  kind: 'folder' | 'file',
): Promise<void> {
  if (!isOnAgentsGround(target)) return;
  const place = isWithin(SANDBOX_PATHS.worktree, target) ? 'worktree' : 'home';
  const root = ground[place];
  const path = posix.relative(SANDBOX_PATHS[place], target);
  const onHost = join(root, path);

  const blocker = await blockingParent(root, toRawPath(path));
  if (blocker !== null) throw blocked(target, join(root, toRepoPath(blocker)), 'folder');
  const entry = await entryAt(onHost);
  if (entry !== null && !(kind === 'folder' ? entry.isDirectory() : entry.isFile())) {
    throw blocked(target, onHost, kind);
  }
  // A file that was there before is someone's work, and stays in git's sight.
  if (place === 'worktree' && (kind === 'folder' || entry === null)) {
    await ground.hideFromGit?.(path);
  }
  if (entry !== null) return;
  await mkdir(kind === 'folder' ? onHost : dirname(onHost), { recursive: true });
  if (kind === 'file') await writeFile(onHost, '', { flag: 'wx' });
}

function blocked(target: string, obstacle: string, wanted: 'folder' | 'file'): Refusal {
  return new Refusal(
    'mount_point_blocked',
    `Nothing can be mounted at ${target}: ${obstacle} is a link, or otherwise not a plain ${wanted}.`,
    {
      next: 'Move it out of the way, or change mounts.target in lazy.toml.',
      command: `mv ${shellQuote(obstacle)} ${shellQuote(`${obstacle}.moved`)}`,
    },
  );
}
