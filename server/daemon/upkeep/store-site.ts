import type { ProjectLayout } from '../../home/layout';
import type { SqliteDriver } from '../../home/sqlite-driver';

/** A project's store, as a file. */
export interface StoreSite {
  driver: SqliteDriver;
  layout: ProjectLayout;
  store: string;
}
