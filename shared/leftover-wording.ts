import { formatSize } from './artifact-size';
import type { LeftoverKind } from './leftover-kinds';
import { oneLine } from './plain-text';
import type { CleanUpOutcome, Leftover } from './protocol/setup';

export function countOf(kind: LeftoverKind, count: number): string {
  return `${count} ${count === 1 ? kind.slice(0, -1) : kind}`;
}

export function removableIds(leftovers: readonly Leftover[]): string[] {
  return leftovers.filter(({ staysBecause }) => staysBecause === null).map(({ id }) => id);
}

/** What follows a leftover's name. */
export function describeLeftover({ detail, bytes, staysBecause }: Leftover): string {
  const size = bytes === null ? '' : `${formatSize(bytes)}. `;
  return oneLine(size + (staysBecause === null ? detail : `Stays: ${staysBecause}`));
}

/** A sentence for the whole, then one for each thing that was kept or left. */
export function describeOutcome(kind: LeftoverKind, { removed, left }: CleanUpOutcome): string[] {
  return [
    `Removed ${countOf(kind, removed.length)}.`,
    ...removed.flatMap(({ name, keptAt }) =>
      keptAt === null ? [] : [`The files of ${name} are kept in ${keptAt}.`],
    ),
    ...left.map(({ name, reason }) => `${name} was not removed: ${reason}`),
  ].map((line) => oneLine(line));
}
