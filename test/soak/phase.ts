import { readdirSync } from 'node:fs';
import type { CrashSite } from '../crash/crash-site';

export const PHASES = [
  'gates',
  'squash',
  'publish, no file written',
  'publish, checkout half-updated',
  'landed, not recorded',
  'follow-through',
  'moves, syncs and starts',
] as const;
export type Phase = (typeof PHASES)[number];

/** How far the accept had got, from what a killed daemon left. Null if nothing was left to do. */
export function phaseOf(site: CrashSite): Phase | null {
  const [accept] = site.query('SELECT state, squash FROM accepts');
  if (accept === undefined) return 'gates';
  if (accept.state === 'refused') return null;
  if (accept.state === 'landed') {
    if (site.query('SELECT name FROM follow_through_steps').length > 0) return 'follow-through';
    const jobs = site.query("SELECT id FROM jobs WHERE kind != 'watch_targets'");
    return jobs.length > 0 ? 'moves, syncs and starts' : null;
  }
  if (accept.squash === null) return 'squash';
  if (site.git('rev-parse', site.target) === accept.squash) return 'landed, not recorded';
  const names = readdirSync(site.gitIn(site.checkout)('rev-parse', '--absolute-git-dir'));
  const isWriting = names.some((name) => /^lazy-(writing|index-before)/.test(name));
  return isWriting ? 'publish, checkout half-updated' : 'publish, no file written';
}
