// Usage: npm run soak -- [--kills 200] [--files 300] [--seed N]
import { createHash, randomInt } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { arch, availableParallelism, cpus, platform, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { crashSite, type Scenario } from '../crash/crash-site';
import { VICTIMS } from '../crash/mortal-daemon';
import { renderKills } from './report';
import { type Kill, round, type Shot, timeAccept } from './round';

/** The build puts the product's bundles beside the soak's own. */
const BUNDLES = import.meta.dirname;
/** How many daemons a round may kill. Four can use up an accept's attempts. */
const KILLS_PER_ROUND = [1, 2, 2, 3, 3, 4];

const { values } = parseArgs({
  options: { kills: { type: 'string' }, files: { type: 'string' }, seed: { type: 'string' } },
});
const wanted = wholeNumber('kills', 200);
const files = wholeNumber('files', 300);
const seed = wholeNumber('seed', randomInt(1, 1_000_000));
const SCENARIOS: Scenario[] = [
  { into: 'main', hasRelatives: false, files },
  { into: 'parent', hasRelatives: false, files },
  { into: 'main', hasRelatives: true, files },
];

// The daemons are detached, so an interrupted run finishes its round.
const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => interruption.abort());

console.log(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, ${platform()} ${arch()}, ` +
    `Node ${process.versions.node}. Seed ${seed}, a change of ${files * 3} files.`,
);
const began = Date.now();
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lazy-soak-')));
const kills: Kill[] = [];
const outcomes = { landed: 0, 'never stored': 0, 'handed back': 0 };
let locksRemoved = 0;
let draws = 0;
let shots: Shot[] = [];

try {
  const sites = [];
  for (const [index, scenario] of SCENARIOS.entries()) {
    const site = await crashSite(join(folder, String(index)), BUNDLES, scenario);
    sites.push({ site, times: await timeAccept(site) });
  }
  for (let n = 0; kills.length < wanted && !interruption.signal.aborted; n += 1) {
    const { site, times } = sites[n % sites.length];
    shots = Array.from({ length: pick(KILLS_PER_ROUND) }, () => ({
      victim: pick(VICTIMS),
      // Follow-through takes longer than landing, and would otherwise draw most of the kills.
      afterMs: Math.round(random() * pick([times.toLandMs, times.toLandMs * 1.5, times.toEndMs])),
    }));
    const result = await round(site, shots, (kill) => kills.push(kill));
    outcomes[result.outcome] += 1;
    locksRemoved += result.locksRemoved;
    console.error(`Round ${n + 1}: ${result.outcome}; ${kills.length} of ${wanted} kills`);
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 20 });
  if (interruption.signal.aborted) process.exitCode = 130;
} catch (error) {
  console.error(error);
  console.error(`FAILED after ${JSON.stringify(shots)}. The projects are kept in ${folder}.`);
  process.exitCode = 1;
}

const summary = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome}`);
console.log(`\n${renderKills(kills)}\n`);
console.log(`Accepts that passed every check: ${summary.join(', ')}.`);
console.log(`Locks without an owner, removed as a system message asked: ${locksRemoved}.`);
console.log(`${kills.length} kills in ${Math.round((Date.now() - began) / 1000)} s.`);

function random() {
  draws += 1;
  return createHash('sha256').update(`${seed} ${draws}`).digest().readUInt32BE() / 2 ** 32;
}

function pick<T>(choices: readonly T[]): T {
  return choices[Math.floor(random() * choices.length)];
}

function wholeNumber(name: keyof typeof values, fallback: number) {
  const number = Number(values[name] ?? fallback);
  if (Number.isInteger(number) && number > 0) return number;
  console.error(`--${name} takes a whole number above 0.`);
  process.exit(2);
}
