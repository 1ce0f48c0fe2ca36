import { existsSync, readdirSync, rmSync, statfsSync, statSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { formatSize } from '../../../shared/artifact-size';
import { damagedStore, diskProblem } from '../../../shared/disk-problem';
import { Refusal } from '../../../shared/refusal';
import { makePrivateFolder } from '../../home/layout';
import { listBackups, newBackupPath, surplusBackups } from '../../home/store-backups';
import type { StoreReport } from '../../home/store-upkeep';
import { inspectStore, reading } from '../../store/inspect';
import { writeSnapshot } from '../../store/snapshot';
import type { StoreSite } from './store-site';

/** What an automatic backup leaves free, so that it is never what fills the disk. */
const SPARE_BYTES = 256 * 1024 * 1024;

/** `to` is a new file or a folder. Without it the backup joins the project's others. */
export function backUp(site: StoreSite, to: string | null): StoreReport {
  const usual = newBackupPath(site.layout, 'manual');
  if (to === null) {
    makePrivateFolder(site.layout.backups);
    return writeBackup(site, usual);
  }
  const found = statSync(to, { throwIfNoEntry: false });
  if (found?.isDirectory()) {
    return writeBackup(site, join(to, `lazy-${site.layout.id}-${basename(usual)}`));
  }
  if (found !== undefined) {
    throw new Refusal('backup_exists', `${to} is there already.`, {
      next: 'Name a new file, or a folder. A backup never overwrites.',
    });
  }
  if (!existsSync(dirname(to))) {
    throw new Refusal('folder_not_found', `There is no folder ${dirname(to)}.`, {
      next: 'Make it, or name another.',
    });
  }
  return writeBackup(site, to);
}

/** Older ones go only once the new one has passed its check, so damage never displaces them. */
export function backUpAutomatically(site: StoreSite): StoreReport {
  const { layout, store } = site;
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  makePrivateFolder(layout.backups);
  for (const name of readdirSync(layout.backups)) {
    if (/^automatic-.*\.partial/.test(name)) rmSync(join(layout.backups, name), { force: true });
  }
  const { bavail, bsize } = statfsSync(layout.backups);
  if (bavail * bsize < statSync(store).size + SPARE_BYTES) {
    const message = `The disk that holds ${layout.backups} has only ${formatSize(bavail * bsize)} left.`;
    throw new Refusal('disk_full', message, {
      next: 'Free some space, and backups go on by themselves.',
    });
  }
  const report = writeBackup(site, newBackupPath(layout, 'automatic'));
  for (const { path } of surplusBackups(listBackups(layout, store))) rmSync(path, { force: true });
  return report;
}

function writeBackup({ driver, store }: StoreSite, path: string): StoreReport {
  if (!existsSync(store)) {
    throw new Refusal('store_missing', `There is no store at ${store} to back up.`, {
      next: 'A project gets one when its daemon first starts.',
      command: 'lazy daemon start',
    });
  }
  const requireSound = (file: string): StoreReport => {
    const report = inspectStore(driver, file);
    if (!report.ok) throw Refusal.from(damagedStore(report.faults.join('; '), store));
    return report;
  };
  let report = requireSound(store);
  try {
    reading(driver, store, (connection) =>
      writeSnapshot(connection, path, (draft) => (report = requireSound(draft))),
    );
  } catch (error) {
    const problem = diskProblem(error, path);
    throw problem === null ? error : Refusal.from(problem);
  }
  return { ...report, path };
}
