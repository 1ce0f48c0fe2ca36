import { Refusal } from '../../../shared/refusal';
import type { Task } from '../../store/task-table';
import type { ChangeRange } from '../../tasks/change-range';
import { FILES_NAMED } from '../../tasks/uncommitted';
import { changesIn } from '../diff/change-list';
import type { PatternCollaborators } from '../patterns/maintained';
import { protectionOf } from './protection';
import { violationsIn } from './violations';

/** A merge follows the target's renames, so it can change a protected file that no gate has seen. */
export async function requireNoStrayViolation(
  { repository, configFile }: PatternCollaborators,
  { code, target }: Task,
  reviewed: ChangeRange,
  landing: ChangeRange,
): Promise<void> {
  const [own, merged, protection] = await Promise.all([
    changesIn(repository, reviewed),
    changesIn(repository, landing),
    protectionOf(repository.root, configFile.read().config),
  ]);
  const places = ({ oldPath, path }: (typeof own)[number]): string =>
    JSON.stringify([oldPath, path]);
  const seen = new Set(own.map(places));
  const strays = violationsIn(
    merged.filter((change) => !seen.has(places(change))),
    protection,
  );
  if (strays.length === 0) return;
  throw new Refusal(
    'protected_by_merge',
    `Files have moved on ${target}, so ${code} would now change protected ones.`,
    {
      next: 'Sync it, decide on those files, and accept again.',
      command: `lazy sync ${code}`,
      files: strays.slice(0, FILES_NAMED).map(({ change }) => change.path),
    },
  );
}
