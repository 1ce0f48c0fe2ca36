import { execFile } from 'node:child_process';
import { mkdir, unlink, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { messageOf, Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { entryAt, namesIn } from '../git/disk';
import { explainOutput } from '../git/explain-output';
import type { Site } from './site';

/** Whether the folder is a finished worktree, which may hold work that exists nowhere else. */
export async function isIntact(site: Site): Promise<boolean> {
  const [mark, entry] = await Promise.all([entryAt(site.disposableMark), entryAt(site.path)]);
  // A container engine makes an empty folder in place of a deleted mount.
  return mark === null && entry?.isDirectory() === true && (await namesIn(site.path)).length > 0;
}

export async function markDisposable(site: Site): Promise<void> {
  await mkdir(site.state, { recursive: true });
  await writeFile(site.disposableMark, '');
}

/** Never follows a link. `rm` copes with any depth, and keeps the daemon's thread pool free. */
export async function removeFolder(path: string): Promise<void> {
  const entry = await entryAt(path);
  if (entry === null) return;
  if (!entry.isDirectory()) return unlink(path);
  try {
    await runTool('rm', ['-rf', '--', path]).catch(async () => {
      // Package managers leave read-only folders.
      await grantOwnerAccess(path);
      await runTool('rm', ['-rf', '--', path]);
    });
  } catch (error) {
    throw new Refusal(
      'folder_not_removed',
      `${path} could not be removed: ${explainOutput(messageOf(error))}.`,
      {
        next: 'Remove it by hand. Files that belong to another user need sudo.',
        command: `rm -rf ${shellQuote(path)}`,
      },
    );
  }
}

/** `folder` must be a real folder; links inside it are not followed. */
export async function grantOwnerAccess(folder: string): Promise<void> {
  await runTool('chmod', ['-R', 'u+rwX', folder]).catch(() => {
    // Whatever is still out of reach fails the step that needs it, which can say more.
  });
}

async function runTool(program: string, args: string[]): Promise<void> {
  const env = { PATH: '/usr/bin:/bin:/run/current-system/sw/bin', LC_ALL: 'C' };
  await promisify(execFile)(program, args, { env });
}
