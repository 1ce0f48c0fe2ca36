import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { installedSqliteDriver } from '../../server/home/sqlite-driver';
import { Store } from '../../server/store/store';
import type { TaskId } from '../../shared/ids';
import { temporaryFolder } from './sandbox';

export const DRIVER = installedSqliteDriver(import.meta.dirname);
export const PERSON = { kind: 'human', name: 'Test User' } as const;

/** A real store, which is closed when the test ends. */
export function openStore(path = join(temporaryFolder(), 'store.db'), migrations?: string[]) {
  const store = Store.open(DRIVER, path, migrations);
  onTestFinished(() => store.close());
  return store;
}

export function addTask(store: Store, code: string, id = randomBytes(16).toString('hex')) {
  const task = {
    id: id as TaskId,
    code,
    goal: `Do ${code}`,
    type: 'task',
    branch: `lazy/${code}`,
    target: 'main',
  } as const;
  return store.tasks.insert({ ...task, agent: null, model: null, effort: null }, PERSON);
}
