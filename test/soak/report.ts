import { VICTIMS } from '../crash/mortal-daemon';
import { PHASES } from './phase';
import type { Kill } from './round';

/** A Markdown table of where the kills fell. */
export function renderKills(kills: Kill[]) {
  const counts = (some: Kill[]) => [
    ...VICTIMS.map((victim) => some.filter((kill) => kill.victim === victim).length),
    some.length,
    some.filter(({ isInRecovery }) => isInRecovery).length,
  ];
  const heading = ['Phase', 'Daemon', 'Process group', 'Git too', 'All', 'Of those, in recovery'];
  const rows = [
    ...PHASES.map((phase) => [phase, ...counts(kills.filter((kill) => kill.phase === phase))]),
    ['all', ...counts(kills)],
  ].map((row) => row.map(String));
  const widths = heading.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column].length)),
  );
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
