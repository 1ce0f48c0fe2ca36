import { LEFTOVER_MEANINGS, type LeftoverKind } from '../../../shared/leftover-kinds';
import {
  countOf,
  describeLeftover,
  describeOutcome,
  removableIds,
} from '../../../shared/leftover-wording';
import { oneLine } from '../../../shared/plain-text';
import type { Leftover } from '../../../shared/protocol/setup';
import { Refusal } from '../../../shared/refusal';
import { confirm } from '../questions';
import type { Session } from '../session';

/** Lists, asks, and removes what was listed. Exits 1 if some of that is still there. */
export async function cleanUp(
  session: Session,
  kind: LeftoverKind,
  { dryRun }: { dryRun?: true },
): Promise<void> {
  const { leftovers } = await session.call('lazy/system/leftovers', { kind });
  const ids = removableIds(leftovers);
  const count = countOf(kind, ids.length);
  const finishWith = (text: string): Promise<void> =>
    session.print({ kind, leftovers, removed: [], left: [] }, () => text);

  if (leftovers.length === 0) return finishWith(`There are no ${LEFTOVER_MEANINGS[kind]}.`);
  if (!session.json) process.stdout.write(leftovers.map(renderLeftover).join(''));
  if (ids.length === 0) return finishWith('Nothing can be removed.');
  if (dryRun) return finishWith(`${count} would be removed.`);
  if (!(await mayRemove(session, kind, count))) return finishWith('Nothing was removed.');

  const outcome = await session.call('lazy/system/cleanUp', { kind, ids });
  await session.print({ kind, leftovers, ...outcome }, () =>
    describeOutcome(kind, outcome).join('\n'),
  );
  if (outcome.left.length > 0) process.exitCode = 1;
}

export async function mayRemove(
  session: Session,
  kind: LeftoverKind | 'daemons',
  count: string,
): Promise<boolean> {
  if (session.yes) return true;
  if (session.isInteractive && !session.json) return confirm(`Remove ${count}?`);
  throw new Refusal('confirmation_needed', `Removing ${count} needs your consent.`, {
    next: 'Give it with --yes, or only list them with --dry-run.',
    command: `lazy doctor --clean-${kind} --yes`,
  });
}

function renderLeftover(leftover: Leftover): string {
  return `${oneLine(leftover.name)}\n  ${describeLeftover(leftover)}\n`;
}
