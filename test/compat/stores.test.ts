import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { MIGRATIONS } from '../../server/store/migrate';
import { SOURCE_KINDS } from '../../server/store/search-index';
import { type Connection, openSqlite } from '../../server/store/sqlite';
import { project } from '../support/project';
import { temporaryFolder } from '../support/sandbox';
import { DRIVER, openStore } from '../support/store';
import { writeEveryRecord } from './every-record';
import { readBack } from './read-back';

const RELEASED = join(import.meta.dirname, 'released');
const VERSIONS = readdirSync(RELEASED).flatMap(
  (name) => /^store-(.+)\.db\.gz$/.exec(name)?.[1] ?? [],
);

function unpack(release: string, path = join(temporaryFolder(), 'store.db')) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, gunzipSync(readFileSync(join(RELEASED, `store-${release}.db.gz`))));
  return path;
}

function connect(path: string) {
  const connection = openSqlite(DRIVER, path, 0);
  onTestFinished(() => void connection.close());
  return connection;
}

/** Without the tables in which SQLite keeps its own affairs and those of the search indexes. */
function rowsByTable(connection: Connection): Record<string, unknown[]> {
  const names = connection
    .prepare(`SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*'`)
    .pluck()
    .all();
  return Object.fromEntries(
    names.map((name) => [name, connection.prepare(`SELECT * FROM "${name}"`).all()]),
  );
}

function emptyTables(path: string) {
  const tables = Object.entries(rowsByTable(connect(path)));
  return tables.filter(([, rows]) => rows.length === 0).map(([name]) => name);
}

test('this version has a store on file (`npm run snapshot` makes it)', () => {
  expect(VERSIONS).toContain(version);
});

test('the next store will have a row in every table, and every kind of searchable text', () => {
  const store = openStore();
  writeEveryRecord(store);

  expect(emptyTables(store.path), 'add them to every-record.ts').toEqual([]);
  const sources = connect(store.path).prepare('SELECT DISTINCT source FROM search_texts').all();
  expect(sources).toHaveLength(SOURCE_KINDS.length);
  const unanswered = Object.entries(readBack(store)).filter(([, answer]) =>
    ['null', 'false', '[]'].includes(JSON.stringify(answer)),
  );
  expect(unanswered).toEqual([]);
});

describe.each(VERSIONS)('the store that %s wrote', (release) => {
  const recorded = JSON.parse(readFileSync(join(RELEASED, `store-${release}.json`), 'utf8'));

  test('has a row in every table of its format', () => {
    expect(emptyTables(unpack(release))).toEqual([]);
  });

  test('is brought to the schema of a new store, with every row and value', () => {
    const schemaOf = (connection: Connection) =>
      connection.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all();
    const migrated = connect(openStore(unpack(release)).path);

    expect(migrated.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length);
    expect(migrated.pragma('integrity_check', { simple: true })).toBe('ok');
    expect(migrated.pragma('foreign_key_check')).toEqual([]);
    expect(schemaOf(migrated), 'a released migration was edited').toEqual(
      schemaOf(connect(openStore().path)),
    );
    expect(rowsByTable(migrated)).toMatchObject(rowsByTable(connect(unpack(release))));
  });

  test('reads as it did in that version', () => {
    expect(readBack(openStore(unpack(release)))).toMatchObject(recorded);
  });

  test('is served by a daemon, which lists, shows and searches it', async () => {
    const p = project();
    unpack(release, join(p.layout().folder, 'store.db'));

    const listed: { code: string; status: string }[] = await p.lazy('list', '--all');
    for (const { code, goal, status } of recorded.tasks) {
      expect(listed).toContainEqual(expect.objectContaining({ code, goal, status }));
    }
    expect(await p.text('show', 'landed', '--history')).toContain('The work is done.');
    expect(await p.text('search', 'integers')).toContain('Chose integers for cents.');
  });
});
