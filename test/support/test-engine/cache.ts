import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SEARCH_PATH } from './programs';

export function cacheFolder() {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'lazy-tests');
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Takes turns with other runs. The kernel frees the lock of a run that is killed. Linux only. */
export async function whileLocked<T>(name: string, work: () => Promise<T>) {
  const holder = spawn('flock', [join(cacheFolder(), `${name}.lock`), 'sh', '-c', 'echo; cat'], {
    env: { PATH: SEARCH_PATH },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const released = once(holder, 'close');
  await Promise.race([once(holder.stdout, 'data'), released]);
  if (holder.exitCode !== null) throw new Error(`Could not lock ${name} in ${cacheFolder()}.`);
  try {
    return await work();
  } finally {
    holder.stdin.end();
    await released;
  }
}

/** A cached folder, which `fill` makes once. It gets its name only when it is complete. */
export function cached(name: string, fill: (folder: string) => Promise<void>) {
  const folder = join(cacheFolder(), name);
  return whileLocked(name, async () => {
    if (existsSync(folder)) return folder;
    const partial = `${folder}.partial`;
    rmSync(partial, { recursive: true, force: true });
    mkdirSync(partial);
    await fill(partial);
    renameSync(partial, folder);
    return folder;
  });
}
