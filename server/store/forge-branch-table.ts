import type { BranchName } from '../../shared/ids';
import type { Database } from './database';

/** Whether a forge protects a branch, as it last said. `repository` includes the forge's address. */
export class ForgeBranchTable {
  constructor(private readonly database: Database) {}

  /** Null if it has never said. */
  isProtected(repository: string, branch: BranchName): boolean | null {
    const sql =
      'SELECT is_protected AS value FROM forge_branches WHERE repository = ? AND branch = ?';
    const row = this.database.get<{ value: number }>(sql, repository, branch);
    return row === undefined ? null : row.value === 1;
  }

  remember(repository: string, branch: BranchName, isProtected: boolean): void {
    if (this.isProtected(repository, branch) === isProtected) return;
    const sql = 'INSERT OR REPLACE INTO forge_branches VALUES (?, ?, ?)';
    this.database.run(sql, repository, branch, Number(isProtected));
  }
}
