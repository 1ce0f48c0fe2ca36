import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installedSqliteDriver } from '../../../server/home/sqlite-driver';
import { AuditFile, type AuditRow } from '../../../server/store/audit-file';
import { latencyByEndpoint } from '../../../server/usage/audit/latency';
import type { TaskId } from '../../../shared/ids';
import { BUNDLES } from '../../support/project';
import { temporaryFolder } from '../../support/sandbox';

const entry = (at: number, changes: object = {}): AuditRow => ({
  ...{ id: 0, at, kind: 'egress', task: 'task' as TaskId, turn: null },
  ...{ target: 'a'.repeat(200), outcome: 'allowed', reason: null, request: null, ...changes },
});

function trail() {
  const path = join(temporaryFolder(), 'logs', 'audit.db');
  const file = new AuditFile(installedSqliteDriver(BUNDLES), path);
  onTestFinished(() => file.close());
  return { path, file, times: () => file.list({}, 100_000).map(({ at }) => at) };
}

test('entries go by age', () => {
  const { file, times } = trail();
  file.append([1, 2, 3].map((at) => entry(at)));
  file.prune({ keepFrom: 2, maxBytes: 2 ** 30 });
  expect(times()).toEqual([3, 2]);
});

test('past its size the oldest entries go, and the file shrinks', () => {
  const { path, file, times } = trail();
  file.append(Array.from({ length: 20_000 }, (_, at) => entry(at)));
  file.prune({ keepFrom: 0, maxBytes: 2 ** 20 });
  const kept = times();
  expect(kept.length).toBeGreaterThan(1000);
  expect([kept[0], kept.at(-1)]).toEqual([19_999, 20_000 - kept.length]);
  file.close();
  expect(statSync(path).size).toBeLessThanOrEqual(2 ** 20);
});

test('a damaged file is set aside, and the trail goes on', () => {
  const { path, file, times } = trail();
  file.append([entry(1)]);
  file.close();
  writeFileSync(path, 'not a database, though long enough to be read as one'.repeat(99));
  file.append([entry(2)]);
  expect(times()).toEqual([2]);
  expect(existsSync(`${path}.damaged`)).toBe(true);
});

test('latency is that of the requests that succeeded, by nearest rank', () => {
  const request = (totalMs: number, changes = {}) =>
    entry(0, { target: 'e', request: { totalMs, firstByteMs: 1 }, ...changes });
  const rows = [
    ...Array.from({ length: 100 }, (_, at) => request(100 - at)),
    request(9000, { outcome: 'failed', reason: 'network' }),
    request(0, { reason: 'cancelled' }),
  ];
  expect(latencyByEndpoint(rows)).toMatchObject([
    { requests: 102, failed: 1, totalMs: { p50: 50, p95: 95, p99: 99 } },
  ]);
});
