import { randomUUID } from 'node:crypto';
import { constants, createWriteStream } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { TaskId } from '../../../shared/ids';
import { blockingParent, entryInside } from '../../git/disk';
import { toRawPath } from '../../git/raw-path';
import type { ProjectLayout } from '../../home/layout';

const MOST_BYTES = 2 ** 30;

/** A file below a home, each part of whose path a container may have replaced with a link. */
export interface HomeFile {
  home: string;
  path: string;
}

/** All that a member's environment writes outside the worktree. */
export function memberFolder(layout: ProjectLayout, task: TaskId): string {
  return join(layout.taskFolder(task), 'member');
}

export function homesOf(layout: ProjectLayout, task: TaskId): Record<'agent' | 'member', string> {
  return {
    agent: join(layout.taskFolder(task), 'home'),
    member: join(memberFolder(layout, task), 'home'),
  };
}

export async function isBehindLink({ home, path }: HomeFile): Promise<boolean> {
  return (await blockingParent(home, toRawPath(path))) !== null;
}

/**
 * Copies one plain file, and says whether it could. It follows no link on either side, as long as
 * nothing runs in either home meanwhile.
 */
export async function copyBetweenHomes(from: HomeFile, to: HomeFile): Promise<boolean> {
  const entry = await entryInside(from.home, toRawPath(from.path));
  if (!entry?.isFile() || entry.size > MOST_BYTES || (await isBehindLink(to))) return false;
  const target = join(to.home, to.path);
  const draft = `${target}.${randomUUID()}`;
  await mkdir(dirname(target), { recursive: true });
  const source = await open(join(from.home, from.path), constants.O_RDONLY | constants.O_NOFOLLOW);
  try {
    await pipeline(source.createReadStream(), createWriteStream(draft, { flags: 'wx' }));
    // A rename replaces a link, where a write would go through it.
    await rename(draft, target);
    return true;
  } finally {
    await Promise.all([source.close(), rm(draft, { force: true })]);
  }
}
