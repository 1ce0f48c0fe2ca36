// Usage: npm run snapshot. It records what this version promises: see docs/compatibility.md.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { readBuild } from '../../server/home/build-info';
import { installedSqliteDriver } from '../../server/home/sqlite-driver';
import { openSqlite } from '../../server/store/sqlite';
import { Store } from '../../server/store/store';
import { breakingChanges } from './breaking-changes';
import { writeEveryRecord } from './every-record';
import { readBack } from './read-back';
import { readSnapshot, writeSnapshot } from './snapshot-file';
import { SURFACES } from './surfaces';

const RELEASED = resolve('test/compat/released');
const bundles = import.meta.dirname;
const driver = installedSqliteDriver(bundles);

async function recordSurfaces(store: Store) {
  for (const [name, surfaceOf] of Object.entries(SURFACES)) {
    const path = join(RELEASED, `${name}.json`);
    const current = await surfaceOf({ bundles, store });
    const broken = existsSync(path) ? breakingChanges(readSnapshot(path), current) : [];
    if (broken.length === 0) {
      writeSnapshot(path, current);
      console.log(`Wrote ${path}`);
    } else {
      console.error(`Left ${path} as it is, because this version breaks it:`);
      for (const line of broken) console.error(`  ${line}`);
      process.exitCode = 1;
    }
  }
}

function recordStore(store: Store) {
  const stem = join(RELEASED, `store-${readBuild(bundles).version}`);
  if (existsSync(`${stem}.db.gz`)) return console.log(`Kept ${stem}.db.gz`);
  const copy = `${store.path}.copy`;
  const connection = openSqlite(driver, store.path, 0);
  connection.prepare('VACUUM INTO ?').run(copy);
  connection.close();
  writeFileSync(`${stem}.json`, `${JSON.stringify(readBack(store), null, 1)}\n`);
  writeFileSync(`${stem}.db.gz`, gzipSync(readFileSync(copy), { level: 9 }));
  console.log(`Wrote ${stem}.db.gz`);
}

const folder = mkdtempSync(join(tmpdir(), 'lazy-snapshot-'));
const store = Store.open(driver, join(folder, 'store.db'));
try {
  writeEveryRecord(store);
  await recordSurfaces(store);
  recordStore(store);
} finally {
  store.close();
  rmSync(folder, { recursive: true });
}
