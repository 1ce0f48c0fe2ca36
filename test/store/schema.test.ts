import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../server/store/migrate';
import { openSqlite } from '../../server/store/sqlite';
import { DRIVER, openStore } from '../support/store';

const HEADING =
  '-- What the migrations add up to, and what a new store starts from. Written by `npx vitest run -u test/store`.';

/** In the order of their making, which is also the order in which triggers fire. */
const OBJECTS = `SELECT made.type, made.name, made.sql,
    made.name LIKE 'sqlite%' OR list.type IS 'shadow' AS isImplied
  FROM sqlite_schema AS made LEFT JOIN pragma_table_list AS list USING (name) ORDER BY made.rowid`;

/** Only `MIGRATIONS` itself takes the short way, so a copy is run one by one. */
const migrated = () => contentsOf(openStore(undefined, [...MIGRATIONS]).path);

function contentsOf(path) {
  const connection = openSqlite(DRIVER, path, 0);
  try {
    // A counter at 0 and no counter give the same next id.
    connection.exec('DELETE FROM sqlite_sequence WHERE seq = 0');
    const objects = connection.prepare(OBJECTS).all();
    const tables = objects.filter(({ type }) => type === 'table').map(({ name }) => name);
    return {
      format: connection.pragma('user_version', { simple: true }),
      objects,
      rows: Object.fromEntries(
        tables.map((name) => [name, connection.prepare(`SELECT * FROM "${name}"`).all()]),
      ),
    };
  } finally {
    connection.close();
  }
}

test('schema.sql is what the migrations add up to', async () => {
  const { format, objects } = migrated();
  const statements = objects.filter(({ isImplied }) => !isImplied).map(({ sql }) => `${sql};`);
  const text = [HEADING, ...statements, `PRAGMA user_version = ${format};\n`].join('\n\n');
  await expect(text).toMatchFileSnapshot('../../server/store/schema.sql');
});

test('a new store is the same as one that has had every migration', () => {
  expect(contentsOf(openStore().path)).toEqual(migrated());
});
