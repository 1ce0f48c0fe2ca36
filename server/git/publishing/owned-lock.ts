import { execFile } from 'node:child_process';
import { link, open, rename, rm, writeFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { errorCode } from '../../home/error-code';
import { entryAt, textAt } from '../disk';
import type { PublishIntent } from './intent';

/** Git's own locks name no owner. lazy's do, which is what makes them safe to take over. */
export interface LockOwner extends PublishIntent {
  group: number;
}

const FORMAT = /^lazy group (\d+) moves (\S+) from ([0-9a-f]+) to ([0-9a-f]+)\n$/;
const MAX_LOCK_BYTES = 4096;
const POLL_MS = 25;
/** Editors take the index's lock for a moment all the time. */
const WAIT_FOR_OTHERS_MS = 2000;
const WAIT_FOR_SURVIVOR_MS = 120_000;

/** Takes the lock, and gives the dead owner that it was taken from, if there was one. */
export async function takeLock(path: string, owner: LockOwner): Promise<LockOwner | null> {
  const draft = `${path}.lazy`;
  const started = performance.now();
  for (;;) {
    if (await createLock(path, draft, owner)) return null;
    const previous = await lockOwner(path);
    if (previous !== null && !(await isHeld(path, previous))) {
      // Its owner may have let go between the two looks, and someone else taken it.
      if ((await lockOwner(path))?.group !== previous.group) continue;
      // The unfinished intent stays on record, in case this process dies too.
      await renewLock(path, { ...previous, group: owner.group });
      return previous;
    }
    const patience = previous === null ? WAIT_FOR_OTHERS_MS : WAIT_FOR_SURVIVOR_MS;
    if (performance.now() - started > patience) throw lockRefusal(path, previous);
    await sleep(POLL_MS);
  }
}

/** Null if there is no lock, or if it is not lazy's. */
export async function lockOwner(path: string): Promise<LockOwner | null> {
  const entry = await entryAt(path);
  if (entry === null || entry.size > MAX_LOCK_BYTES) return null;
  const [, group, target = '', from = '', to = ''] = FORMAT.exec((await textAt(path)) ?? '') ?? [];
  return group === undefined ? null : { group: Number(group), target, from, to };
}

export async function releaseLock(path: string, group: number): Promise<void> {
  if ((await lockOwner(path))?.group === group) await rm(path);
}

export async function renewLock(path: string, owner: LockOwner): Promise<void> {
  await writeDraft(`${path}.lazy`, owner);
  await rename(`${path}.lazy`, path);
}

/** By a link, so that the lock is never there without its owner's name in it. */
async function createLock(path: string, draft: string, owner: LockOwner): Promise<boolean> {
  try {
    await writeDraft(draft, owner);
    await link(draft, path).catch((error: unknown) => {
      if (errorCode(error) === 'EEXIST') throw error;
      // Some file systems have no hard links.
      return writeFile(path, describe(owner), { flag: 'wx' });
    });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  } finally {
    await rm(draft, { force: true });
  }
}

async function writeDraft(draft: string, owner: LockOwner): Promise<void> {
  // A draft left by a crash can still be the same file as the lock.
  await rm(draft, { force: true });
  const file = await open(draft, 'w');
  try {
    await file.writeFile(describe(owner));
    await file.datasync();
  } finally {
    await file.close();
  }
}

function describe({ group, target, from, to }: LockOwner): string {
  return `lazy group ${group} moves ${target} from ${from} to ${to}\n`;
}

async function isHeld(path: string, { group }: LockOwner): Promise<boolean> {
  const entry = await entryAt(path);
  // After a reboot the number belongs to someone else.
  if (entry === null || entry.mtimeMs < Date.now() - uptime() * 1000) return false;
  try {
    process.kill(-group, 0);
  } catch {
    // The group is gone, or is another user's and so not lazy's.
    return false;
  }
  return hasRunningProcess(group);
}

/** Where nothing reaps orphans, as in many containers, dead processes still answer signals. */
async function hasRunningProcess(group: number): Promise<boolean> {
  try {
    const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pgid=', '-o', 'stat='], {
      env: { PATH: '/usr/bin:/bin' },
    });
    return new RegExp(`^\\s*${group}\\s+[^Z\\s]`, 'm').test(stdout);
  } catch {
    // Without `ps` there is no proof that it is dead.
    return true;
  }
}

function lockRefusal(path: string, owner: LockOwner | null): Refusal {
  if (owner !== null) {
    return new Refusal('checkout_locked', `An earlier accept is still running and holds ${path}.`, {
      next: `Wait for process group ${owner.group} to finish, or end it, then try again.`,
      files: [path],
    });
  }
  return new Refusal('checkout_locked', `Another git command holds ${path}.`, {
    next: 'Let it finish, then try again. If no git command is running, remove the file.',
    command: `rm ${shellQuote(path)}`,
    files: [path],
  });
}
