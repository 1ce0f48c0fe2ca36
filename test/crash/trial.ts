import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { BUNDLES } from '../support/project';
import { temporaryFolder } from '../support/sandbox';
import { type CrashSite, crashSite, type Scenario } from './crash-site';
import { MortalDaemon } from './mortal-daemon';
import { verify } from './verify';

const TRIPWIRE = join(import.meta.dirname, 'tripwire.cjs');

/** For a test that runs dozens of trials. */
export const MANY_TRIALS = { timeout: 900_000 };

export function smallSite(scenario: Omit<Scenario, 'files'>) {
  return crashSite(temporaryFolder(), BUNDLES, { ...scenario, files: 1 });
}

/**
 * Accepts `t`. Each daemon in turn dies at the next of `deaths`, which are events of tripwire.cjs,
 * and the first one that does not is checked. Gives the events of each daemon.
 */
export async function trial(site: CrashSite, deaths: (string | number)[]) {
  site.reset();
  const log = join(site.folder, 'events');
  const lives: string[][] = [];
  for (;;) {
    const isFirst = lives.length === 0;
    if (isFirst) rmSync(log, { force: true });
    else writeFileSync(log, '');
    const env = { TRIPWIRE_LOG: log, TRIPWIRE_AT: String(deaths[lives.length] ?? '') };
    const daemon = new MortalDaemon(site, { nodeArgs: ['--require', TRIPWIRE], env });
    try {
      if (isFirst) await accept(daemon, log);
      await daemon.idleOrDead();
      const client = await daemon.connect().catch(() => null);
      const events = readFileSync(log, 'utf8').split('\n').filter(Boolean);
      lives.push(events);
      // The last commit ends the last job, so a daemon can be idle and dying at once.
      const isDying = [events.at(-1), String(events.length)].includes(env.TRIPWIRE_AT);
      if (client !== null && !isDying) {
        // Nothing that the checks or the shutdown do may spring the wire.
        rmSync(log);
        return { lives, outcome: await verify(site, client) };
      }
    } catch (error) {
      await daemon.stop();
      // The watch on the targets may have sprung it after all.
      if (daemon.wasKilled) continue;
      const story = `After deaths at: ${lives.map((events) => events.at(-1)).join(', ')}`;
      throw new Error(`${story}\n${readFileSync(site.layout.log, 'utf8').slice(-3000)}`, {
        cause: error,
      });
    } finally {
      await daemon.stop();
    }
    expect(daemon.wasKilled).toBe(true);
  }
}

async function accept(daemon: MortalDaemon, log: string) {
  const client = await daemon.connect();
  await daemon.idleOrDead();
  writeFileSync(log, '');
  await client.call('lazy/merge/accept', { task: 't' }).catch((error) => {
    if (error.code !== 'connection_lost') throw error;
  });
}

/** Runs a trial for each event, and expects the work to land once its accept has been stored. */
export async function expectToSurviveEach(
  site: CrashSite,
  events: string[],
  deathsAt: (event: string, index: number) => (string | number)[],
) {
  const missed: string[] = [];
  for (const [index, event] of events.entries()) {
    const { lives, outcome } = await trial(site, deathsAt(event, index));
    const isStored = lives[0].some(isCommit);
    expect(outcome, event).toBe(isStored ? 'landed' : 'never stored');
    if (!lives.slice(0, -1).some((life) => life.at(-1) === event)) missed.push(event);
  }
  // Steps run side by side, so now and then an event of the dry run does not come again.
  expect(missed.length, `Never reached: ${missed.join(', ')}`).toBeLessThan(events.length / 5);
}

export const isCommit = (event: string) => event.startsWith('after commit');

/** Goes round the first events of a recovery, so that each is paired with several first deaths. */
export const andInRecovery = (event: string, index: number) => [event, 1 + ((index * 5) % 12)];
