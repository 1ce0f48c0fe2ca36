import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { CrashSite } from '../crash/crash-site';
import { MortalDaemon, type Victim } from '../crash/mortal-daemon';
import { type Outcome, verify } from '../crash/verify';
import { type Phase, phaseOf } from './phase';

export interface Shot {
  victim: Victim;
  /** From the accept's request, or for a later daemon from its first answer. */
  afterMs: number;
}

export interface Kill extends Shot {
  phase: Phase;
  isInRecovery: boolean;
}

/** How long an accept takes when nothing is killed. */
export async function timeAccept(site: CrashSite) {
  site.reset();
  const daemon = new MortalDaemon(site);
  try {
    const client = await daemon.connect();
    const began = Date.now();
    await client.call('lazy/merge/accept', { task: 't' });
    await daemon.idleOrDead();
    const toEndMs = Date.now() - began;
    await verify(site, client);
    const [{ at }] = site.query(
      "SELECT created_at AS at FROM status_history WHERE to_status = 'complete'",
    );
    return { toLandMs: Number(at) - began, toEndMs };
  } finally {
    await daemon.stop();
  }
}

/** Accepts, kills one daemon for each shot that comes in time, and checks what the last one left. */
export async function round(
  site: CrashSite,
  shots: Shot[],
  onKill: (kill: Kill) => void,
): Promise<{ outcome: Outcome; locksRemoved: number }> {
  site.reset();
  for (const [index, shot] of shots.entries()) {
    await shoot(site, shot, index === 0 ? 'accept' : 'recover');
    const phase = phaseOf(site);
    if (phase === null) break;
    onKill({ ...shot, phase, isInRecovery: index > 0 });
    if (phase === 'gates') break;
  }

  const daemon = new MortalDaemon(site);
  try {
    const client = await daemon.connect();
    const locks = new Set<string>();
    await daemon.idleOrDead(async () => {
      for (const lock of locksNamedInMessages(site).filter((path) => !locks.has(path))) {
        locks.add(lock);
        rmSync(lock, { force: true });
        await client.call('lazy/followThrough/retry', {});
      }
    });
    return { outcome: await verify(site, client), locksRemoved: locks.size };
  } finally {
    await daemon.stop();
  }
}

async function shoot(site: CrashSite, { victim, afterMs }: Shot, during: 'accept' | 'recover') {
  const daemon = new MortalDaemon(site);
  try {
    const client = await daemon.connect();
    // The kill ends this call.
    if (during === 'accept') client.call('lazy/merge/accept', { task: 't' }).catch(() => undefined);
    await delay(afterMs);
  } finally {
    await daemon.kill(victim);
  }
  if (victim !== 'everything') return;
  // A real remote is another machine, whose git would not have been killed.
  for (const name of readdirSync(site.remote, { recursive: true, encoding: 'utf8' })) {
    if (name.endsWith('.lock')) rmSync(join(site.remote, name), { force: true });
  }
}

/** A killed git can leave a lock that names no owner. lazy asks a person to remove it. */
function locksNamedInMessages(site: CrashSite): string[] {
  return site
    .query('SELECT problem FROM messages WHERE resolved_at IS NULL')
    .flatMap(({ problem }): string[] => JSON.parse(problem as string).remedy.files ?? [])
    .filter((path) => path.endsWith('.lock') && path.startsWith(site.folder));
}
