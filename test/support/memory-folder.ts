import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmdirSync } from 'node:fs';
import { tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { isRootOnDebian, SEARCH_PATH } from './test-engine/programs';

const ENOUGH_MEMORY = 12 * 2 ** 30;

/**
 * A file system in memory for the run's temporary files, which spares git and SQLite their waits
 * for the disk, or null where none can be had. /dev/shm will not do: lazy mounts nothing from /dev.
 */
export function mountMemoryFolder() {
  if (!isRootOnDebian() || totalmem() < ENOUGH_MEMORY) return null;
  // Short, because the path of a socket has a limit.
  const path = mkdtempSync(join(tmpdir(), 'mem-'));
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, [...args, path], { env: { PATH: SEARCH_PATH }, stdio: 'ignore' });
  try {
    run('mount', '--types', 'tmpfs', 'lazy-tests');
  } catch {
    // Root in a container may not mount, and the disk is only slower.
    rmdirSync(path);
    return null;
  }
  // Not in the run's tear-down, which Ctrl-C skips.
  process.once('exit', () => {
    run('umount', '--lazy');
    rmdirSync(path);
  });
  return path;
}
