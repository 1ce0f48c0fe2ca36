import { existsSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '../../shared/refusal';
import { ConfigFile, type ConfigReading } from '../config/config-file';
import { makePrivateFolder, type ProjectLayout } from '../home/layout';
import { readOptionalFile } from '../home/optional-file';
import type { SqliteDriver } from '../home/sqlite-driver';
import { listBackups } from '../home/store-backups';
import { writeSnapshot } from '../store/snapshot';
import { openSqlite } from '../store/sqlite';

/** Where the store is. If `storage.external_path` has changed, the store is moved there first. */
export function settleStoreLocation(
  driver: SqliteDriver,
  layout: ProjectLayout,
  root: string,
  reading: ConfigReading,
): string {
  const { pointer, usual, current, wanted } = placesOf(layout, root, reading);
  if (current !== usual && !existsSync(current) && !existsSync(wanted)) {
    throw new Refusal('store_missing', `The project's store is not at ${current}.`, {
      next: `Make that folder available again, or point storage.external_path to where the file is now. To begin with an empty store, delete ${pointer}.`,
    });
  }
  // SQLite would take either for a new store, whose backups would then displace the real ones.
  const isBlank = [current, wanted].every(
    (path) => !statSync(path, { throwIfNoEntry: false })?.size,
  );
  if (isBlank && listBackups(layout, current).length > 0) {
    throw new Refusal('store_missing', `The project's store, ${current}, is missing or empty.`, {
      next: 'Restore the newest backup. To begin with no tasks instead, move these away.',
      command: 'lazy system store-restore',
      files: listBackups(layout, current).map(({ path }) => path),
    });
  }
  if (wanted === current) return current;

  const hasStore = existsSync(current);
  if (hasStore) copyStore(driver, current, wanted);
  // An empty file is an empty store, and shows the next start that nothing has gone missing.
  else if (!existsSync(wanted)) writeEmpty(wanted);
  writeFileSync(`${pointer}.new`, wanted, { flush: true });
  renameSync(`${pointer}.new`, pointer);
  if (hasStore) renameSync(current, `${current}.moved`);
  return wanted;
}

/** Where the store is, or was last. It moves nothing. */
export function findStore(layout: ProjectLayout, root: string): string {
  const { current, wanted } = placesOf(layout, root, new ConfigFile(root).read());
  return !existsSync(current) && existsSync(wanted) ? wanted : current;
}

function placesOf(
  layout: ProjectLayout,
  root: string,
  { exists, errors, config }: ConfigReading,
): Record<'pointer' | 'usual' | 'current' | 'wanted', string> {
  const pointer = join(layout.folder, 'store-location');
  const usual = join(layout.folder, 'store.db');
  const current = readOptionalFile(pointer) ?? usual;
  const external = config.storage.external_path?.replace(/^~(?=\/|$)/, homedir());
  // A file that is missing or broken says nothing about where the store should be.
  const isKnown = exists && errors.length === 0;
  const configured = external === undefined ? usual : resolve(root, external, `${layout.id}.db`);
  return { pointer, usual, current, wanted: isKnown ? configured : current };
}

function writeEmpty(path: string): void {
  makePrivateFolder(dirname(path));
  writeFileSync(path, '');
}

function copyStore(driver: SqliteDriver, from: string, to: string): void {
  makePrivateFolder(dirname(to));
  const connection = openSqlite(driver, from, 2000);
  try {
    writeSnapshot(connection, to, () => {
      if (existsSync(to)) renameSync(to, `${to}.replaced-${Date.now()}`);
    });
  } finally {
    connection.close();
  }
}
