import { formatSize } from '../../shared/artifact-size';
import type { LeftoverKind } from '../../shared/leftover-kinds';
import { countOf } from '../../shared/leftover-wording';
import type { Check, Leftover } from '../../shared/protocol/setup';
import { messageOf } from '../../shared/refusal';
import { someNames } from '../../shared/some-names';

export type FindLeftovers = (kind: LeftoverKind) => Promise<Leftover[]>;

/** A check for each of those kinds that a clean-up would remove something of. */
export async function leftoverChecks(
  find: FindLeftovers,
  kinds: readonly LeftoverKind[],
): Promise<Check[]> {
  return (await Promise.all(kinds.map((kind) => checkKind(find, kind)))).flat();
}

async function checkKind(find: FindLeftovers, kind: LeftoverKind): Promise<Check[]> {
  const command = `lazy doctor --clean-${kind}`;
  try {
    const unused = (await find(kind)).filter(({ staysBecause }) => staysBecause === null);
    if (unused.length === 0) return [];
    const names = someNames(unused.map(({ name }) => name));
    const bytes = unused.reduce((sum, each) => sum + (each.bytes ?? 0), 0);
    const size = kind === 'images' ? `, ${formatSize(bytes)} in all` : '';
    return [
      {
        name: kind,
        // Each rebuild leaves an older image, and that only takes space.
        state: kind === 'images' ? 'ok' : 'warning',
        detail: `${countOf(kind, unused.length)} left over${size}: ${names}.`,
        remedy: { next: 'A clean-up lists what it would remove, and asks first.', command },
      },
    ];
  } catch (error) {
    const detail = `They could not be listed: ${messageOf(error)}`;
    return [{ name: kind, state: 'warning', detail, remedy: { next: 'Try again.', command } }];
  }
}
