import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { makePrivateFolder } from '../../home/layout';
import { listBackups, newBackupPath } from '../../home/store-backups';
import type { RestoredMember, StoreReport, Upkeep } from '../../home/store-upkeep';
import { readyDraft, settleStore } from '../../store/handover';
import { copyWithLog, inspectStore, reading } from '../../store/inspect';
import { MIGRATIONS } from '../../store/migrate';
import { flush, writeSnapshot } from '../../store/snapshot';
import { takeInstanceLock } from '../instance-lock';
import { whileClientsWait } from '../waiting-clients';
import { dropSparedVariables, returnVariables, spareVariables } from './spared-variables';
import type { StoreSite } from './store-site';

const SEE_BACKUPS = { next: 'Choose another backup.', command: 'lazy system store-check' };

export function chooseBackup(site: StoreSite, file: string | null): Upkeep['choose']['result'] {
  if (file !== null) {
    const report = requireUsable(site, file);
    return { ...report, at: statSync(file).mtime.toISOString(), skipped: [] };
  }
  const skipped: string[] = [];
  // What a restore replaced comes back only by name, or a second restore would undo the first.
  for (const { path, at, kind } of listBackups(site.layout, site.store)) {
    if (kind === 'replaced') continue;
    const report = inspectStore(site.driver, path);
    if (report.ok && !isTooNew(report)) return { ...report, at, skipped };
    skipped.push(path);
  }
  throw new Refusal('no_backup', 'This project has no backup that can be restored.', {
    next: `Name one that you keep elsewhere. To begin with no tasks, move ${site.store} and ${site.layout.backups} away; the tasks' branches stay in git.`,
    files: skipped,
  });
}

/** The old store is kept first. Unless it is damaged, a crash leaves either store in place, whole. */
export function restore(site: StoreSite, file: string): Upkeep['restore']['result'] {
  const { driver, layout, store } = site;
  const lock = takeInstanceLock(driver, layout.lock);
  if (lock === null) {
    throw new Refusal('daemon_running', 'A daemon has the store open, so nothing was restored.', {
      next: 'Stop whatever keeps starting it, such as a service or a script, then try again.',
    });
  }
  try {
    return whileClientsWait(layout, 'A backup of the store is being restored.', () => {
      requireUsable(site, file);
      const replaced = existsSync(store) ? newBackupPath(layout, 'replaced') : null;
      makePrivateFolder(dirname(store));
      let members: RestoredMember[] = [];
      reading(driver, file, (connection) =>
        writeSnapshot(connection, store, (draft) => {
          const found = readyDraft(driver, draft);
          ({ members } = found);
          if (replaced !== null) {
            keep(store, replaced);
            spareVariables(layout, replaced, found.endedTasks);
            const last = settleStore(driver, store)?.lastConversation ?? null;
            // New conversations are numbered above every folder, so none clashes if this is undone.
            if (last !== null) makePrivateFolder(layout.builderFolder(last));
          }
          returnVariables(layout, file);
          // SQLite would replay the old store's log into the new one.
          for (const suffix of ['-wal', '-shm']) rmSync(store + suffix, { force: true });
        }),
      );
      dropSparedVariables(file);
      return { store, replaced, members };
    });
  } finally {
    lock.release();
  }
}

function keep(store: string, path: string): void {
  makePrivateFolder(dirname(path));
  try {
    [...copyWithLog(store, path), dirname(path)].forEach(flush);
  } catch (error) {
    for (const suffix of ['', '-wal']) rmSync(path + suffix, { force: true });
    throw error;
  }
}

function requireUsable({ driver, store }: StoreSite, file: string): StoreReport {
  const report = inspectStore(driver, file);
  if (!report.ok) {
    const message = `${file} cannot be restored: ${report.faults.join('; ')}.`;
    throw new Refusal('backup_unusable', message, SEE_BACKUPS);
  }
  if (existsSync(store) && realpathSync(store) === realpathSync(file)) {
    throw new Refusal('backup_unusable', `${file} is the store itself.`, SEE_BACKUPS);
  }
  if (isTooNew(report)) {
    throw new Refusal('store_too_new', `${file} was written by a newer lazy.`, {
      next: 'Install that version, or choose an older backup.',
    });
  }
  return report;
}

function isTooNew({ format }: StoreReport): boolean {
  return format !== null && format > MIGRATIONS.length;
}
