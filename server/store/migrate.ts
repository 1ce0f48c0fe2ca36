import { rmSync } from 'node:fs';
import { Refusal } from '../../shared/refusal';
import { upgradeBackupPath, upgradeBackups } from '../home/store-backups';
import tasksAndTurns from './migrations/001-tasks-and-turns.sql?raw';
import agentReviews from './migrations/002-agent-reviews.sql?raw';
import threads from './migrations/003-threads.sql?raw';
import raisedAndReports from './migrations/004-raised-and-reports.sql?raw';
import protectedFiles from './migrations/005-protected-files.sql?raw';
import drafts from './migrations/006-drafts.sql?raw';
import reviewMarks from './migrations/007-review-marks.sql?raw';
import syncs from './migrations/008-syncs.sql?raw';
import systemMessages from './migrations/009-system-messages.sql?raw';
import followThrough from './migrations/010-follow-through.sql?raw';
import acceptChecks from './migrations/011-accept-checks.sql?raw';
import syncConflicts from './migrations/012-sync-conflicts.sql?raw';
import movesAndReverts from './migrations/013-moves-and-reverts.sql?raw';
import tagsAndOrigins from './migrations/014-tags-and-origins.sql?raw';
import endedTasks from './migrations/015-ended-tasks.sql?raw';
import browsers from './migrations/016-browsers.sql?raw';
import recordedHead from './migrations/017-recorded-head.sql?raw';
import conversations from './migrations/018-conversations.sql?raw';
import denials from './migrations/019-denials.sql?raw';
import toolRecords from './migrations/020-tool-records.sql?raw';
import usageLimits from './migrations/021-usage-limits.sql?raw';
import attempts from './migrations/022-attempts.sql?raw';
import journalAndMemories from './migrations/023-journal-and-memories.sql?raw';
import builders from './migrations/024-builders.sql?raw';
import clusters from './migrations/025-clusters.sql?raw';
import provenance from './migrations/026-provenance.sql?raw';
import search from './migrations/027-search.sql?raw';
import builderSpending from './migrations/028-builder-spending.sql?raw';
import pullRequests from './migrations/029-pull-requests.sql?raw';
import forgeComments from './migrations/030-forge-comments.sql?raw';
import forgeMerges from './migrations/031-forge-merges.sql?raw';
import members from './migrations/032-members.sql?raw';
import teamAudit from './migrations/033-team-audit.sql?raw';
import readMarks from './migrations/034-read-marks.sql?raw';
import memberCredentials from './migrations/035-member-credentials.sql?raw';
import identities from './migrations/036-identities.sql?raw';
import savedSettings from './migrations/037-saved-settings.sql?raw';
import memberSessions from './migrations/038-member-sessions.sql?raw';
import toolErrors from './migrations/039-tool-errors.sql?raw';
import schema from './schema.sql?raw';
import { writeSnapshot } from './snapshot';
import type { Connection } from './sqlite';

/** A store's format is the number of these that it has had. A released one is never edited. */
export const MIGRATIONS: readonly string[] = [
  tasksAndTurns,
  agentReviews,
  threads,
  raisedAndReports,
  protectedFiles,
  drafts,
  reviewMarks,
  syncs,
  systemMessages,
  followThrough,
  acceptChecks,
  syncConflicts,
  movesAndReverts,
  tagsAndOrigins,
  endedTasks,
  browsers,
  recordedHead,
  conversations,
  denials,
  toolRecords,
  usageLimits,
  attempts,
  journalAndMemories,
  builders,
  clusters,
  provenance,
  search,
  builderSpending,
  pullRequests,
  forgeComments,
  forgeMerges,
  members,
  teamAudit,
  readMarks,
  memberCredentials,
  identities,
  savedSettings,
  memberSessions,
  toolErrors,
];

export function migrate(connection: Connection, migrations: readonly string[]): void {
  const format = (): number => connection.pragma('user_version', { simple: true }) as number;
  const found = format();
  if (found > migrations.length) {
    throw new Refusal(
      'store_too_new',
      `${connection.name} has format ${found}, and this lazy knows formats up to ${migrations.length}.`,
      { next: 'Install the newer lazy that wrote it. The store was not changed.' },
    );
  }
  if (found === migrations.length) return;
  const backup = upgradeBackupPath(connection.name, found);
  if (found > 0) writeSnapshot(connection, backup);
  // All or none, so that after a failure the lazy that wrote the store can still open it.
  connection.transaction(() => {
    // The same result in a quarter of the time, since SQLite reads all its tables again at each ALTER.
    if (found === 0 && migrations === MIGRATIONS) connection.exec(schema);
    for (const migration of migrations.slice(format())) connection.exec(migration);
    connection.pragma(`user_version = ${migrations.length}`);
  })();
  if (found === 0) return;
  for (const older of upgradeBackups(connection.name)) {
    if (older !== backup) rmSync(older, { force: true });
  }
}
