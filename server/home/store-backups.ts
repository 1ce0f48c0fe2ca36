import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ProjectLayout } from './layout';

/** `upgrade` was made before a change of format, and `replaced` is what a restore took away. */
export type BackupKind = 'automatic' | 'manual' | 'upgrade' | 'replaced';

export interface Backup {
  path: string;
  kind: BackupKind;
  at: string;
  bytes: number;
}

const NAME = /^(automatic|manual|replaced)-.+\.db$/;
const LATEST_KEPT = 3;
const EARLIER_DAYS_KEPT = 4;

export function newBackupPath(layout: ProjectLayout, kind: Exclude<BackupKind, 'upgrade'>): string {
  return join(layout.backups, `${kind}-${new Date().toISOString().replace(/[-:.]/g, '')}.db`);
}

/** Newest first. */
export function listBackups(layout: ProjectLayout, store: string): Backup[] {
  const named = namesIn(layout.backups).flatMap((name) => {
    const kind = NAME.exec(name)?.[1] as BackupKind | undefined;
    return kind === undefined ? [] : describe(join(layout.backups, name), kind);
  });
  const upgrades = upgradeBackups(store).flatMap((path) => describe(path, 'upgrade'));
  return [...named, ...upgrades].sort((one, other) => other.at.localeCompare(one.at));
}

export function upgradeBackupPath(store: string, format: number): string {
  return `${store}.format-${format}.bak`;
}

export function upgradeBackups(store: string): string[] {
  return namesIn(dirname(store))
    .filter((name) => name.replace(/\.format-\d+\.bak$/, '/') === `${basename(store)}/`)
    .map((name) => join(dirname(store), name));
}

/** Of a list that is newest first: the automatic ones past the latest few and a few days' last. */
export function surplusBackups(backups: readonly Backup[]): Backup[] {
  const automatic = backups.filter(({ kind }) => kind === 'automatic');
  const dayOf = ({ at }: Backup): string => at.slice(0, 10);
  const latestDays = new Set(automatic.slice(0, LATEST_KEPT).map(dayOf));
  const earlierDays = new Set<string>();
  return automatic.slice(LATEST_KEPT).filter((backup) => {
    const day = dayOf(backup);
    if (latestDays.has(day) || earlierDays.has(day)) return true;
    earlierDays.add(day);
    return earlierDays.size > EARLIER_DAYS_KEPT;
  });
}

function describe(path: string, kind: BackupKind): Backup[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? [{ path, kind, at: stats.mtime.toISOString(), bytes: stats.size }] : [];
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}
