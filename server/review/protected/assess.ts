import type { Actor } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { mapInBatches } from '../../git/disk';
import type { Repository } from '../../git/repository';
import type { ProtectedRecord, Standing } from '../../store/protected-file-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { ChangeRange } from '../../tasks/change-range';
import { branchRange, changesIn } from '../diff/change-list';
import type { PatternCollaborators } from '../patterns/maintained';
import { replayOnBase } from '../patterns/replay';
import { onlyEndsLastLine } from './last-line';
import { protectionOf } from './protection';
import { fingerprintOf, isAlwaysProtected, type Violation, violationsIn } from './violations';

export interface Assessed extends Violation {
  range: ChangeRange;
  /** The fingerprints that this same change had before syncs altered the file around it. */
  formerly: string[];
}

const UNSPOKEN: Standing = {
  decision: null,
  decidedBy: null,
  justification: null,
  nudgedTurn: null,
};

/** The violations of the whole branch, from git alone. */
export async function assessBranch(
  collaborators: PatternCollaborators,
  task: Task,
): Promise<Assessed[]> {
  const { store, repository, configFile } = collaborators;
  const range = await branchRange(collaborators, task);
  if (range === null || range.from === range.to) return [];
  const [changes, protection] = await Promise.all([
    changesIn(repository, range),
    protectionOf(repository.root, configFile.readForProtection()),
  ]);
  const suspects = violationsIn(changes, protection);
  const harmless = await mapInBatches(
    suspects,
    async ({ change }) =>
      !isAlwaysProtected(change, protection) && (await onlyEndsLastLine(repository, change)),
  );
  const violations = suspects.filter((_, index) => !harmless[index]);
  if (violations.length === 0) return [];

  const records = store.protectedFiles.ofTask(task.id);
  const formerly = await followThroughSyncs(repository, range, violations, records);
  return violations.map((violation) => ({
    ...violation,
    range,
    formerly: formerly.get(violation.fingerprint) ?? [],
  }));
}

/** Looks up what has been said by now. Synchronous, so that it can be part of a transaction. */
export function standingsOf(store: Store, task: TaskId): (file: Assessed) => Standing {
  const records = new Map(store.protectedFiles.ofTask(task).map((r) => [r.fingerprint, r]));
  return ({ fingerprint, formerly }) =>
    [fingerprint, ...formerly].map((key) => records.get(key)).find(Boolean) ?? UNSPOKEN;
}

export function amendStandings(
  store: Store,
  task: TaskId,
  files: readonly Assessed[],
  { actor, ...changes }: Partial<Standing> & { actor: Actor },
): void {
  store.transaction(() => {
    const standingOf = standingsOf(store, task);
    for (const file of files) {
      const { change, fingerprint, range } = file;
      const place = { path: change.path, fingerprint, base: range.from, head: range.to };
      store.protectedFiles.save(task, { ...standingOf(file), ...changes, ...place }, actor);
    }
  });
}

/** A record still holds if merging the new base into what it was written for gives today's file. */
async function followThroughSyncs(
  repository: Repository,
  range: ChangeRange,
  violations: readonly Violation[],
  records: readonly ProtectedRecord[],
): Promise<Map<string, string[]>> {
  const known = new Set(records.map(({ fingerprint }) => fingerprint));
  const unknown = violations.filter(({ fingerprint }) => !known.has(fingerprint));
  const paths = new Set(unknown.map(({ change }) => change.path));
  const replays = new Map<string, Map<string, string>>();
  const formerly = new Map<string, string[]>();

  for (const record of records) {
    if (record.base === range.from || !paths.has(record.path)) continue;
    const key = `${record.base} ${record.head}`;
    const replay = replays.get(key) ?? (await replayedFingerprints(repository, record, range));
    replays.set(key, replay);
    const now = replay.get(record.path);
    if (now !== undefined) formerly.set(now, [...(formerly.get(now) ?? []), record.fingerprint]);
  }
  return formerly;
}

/** By path, for the files that merge cleanly. */
async function replayedFingerprints(
  repository: Repository,
  record: ProtectedRecord,
  { from }: ChangeRange,
): Promise<Map<string, string>> {
  const replayed = await replayOnBase(repository, record, from);
  if (replayed === null) return new Map();
  const conflicts = new Set(replayed.conflicts);
  const changes = await changesIn(repository, { from, to: replayed.tree });
  const clean = changes.filter(({ path }) => !conflicts.has(path));
  return new Map(clean.map((change) => [change.path, fingerprintOf(change)]));
}
