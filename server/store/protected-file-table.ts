import type { Actor } from '../../shared/call';
import type { CommitId, RepoPath, TaskId } from '../../shared/ids';
import type { ProtectedDecision } from '../../shared/protocol/protected';
import { type Database, fromJson, toJson } from './database';

/** What has been said about one change to a protected file. */
export interface Standing {
  decision: ProtectedDecision | null;
  decidedBy: Actor | null;
  justification: string | null;
  nudgedTurn: number | null;
}

export interface ProtectedRecord extends Standing {
  path: RepoPath;
  fingerprint: string;
  /** The branch's range when this was written. */
  base: CommitId;
  head: CommitId;
}

export interface Restore {
  id: number;
  from: CommitId;
  to: CommitId;
  files: RepoPath[];
  /** A commit with the uncommitted work that was in the way. */
  kept: CommitId | null;
  state: 'planned' | 'landed' | 'dropped';
  toldTurn: number | null;
}

export class ProtectedFileTable {
  constructor(private readonly database: Database) {}

  /** The most recently written first. */
  ofTask(task: TaskId): ProtectedRecord[] {
    const rows = this.database.all<
      Omit<ProtectedRecord, 'decidedBy'> & { decidedBy: string | null }
    >(
      `SELECT path, fingerprint, base, head, decision, decided_by AS decidedBy, justification,
         nudged_turn AS nudgedTurn FROM protected_files WHERE task_id = ? ORDER BY id DESC`,
      task,
    );
    return rows.map((row) => ({ ...row, decidedBy: fromJson(row.decidedBy) as Actor | null }));
  }

  save(task: TaskId, record: ProtectedRecord, actor: Actor): void {
    this.database.run(
      `INSERT OR REPLACE INTO protected_files (task_id, path, fingerprint, base, head, decision,
         decided_by, justification, nudged_turn, actor, updated_at)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[task, record.path, record.fingerprint, record.base, record.head, record.decision],
      ...[toJson(record.decidedBy), record.justification, record.nudgedTurn],
      ...[toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'protected', task });
  }

  forget(task: TaskId, paths: readonly RepoPath[]): void {
    for (const path of paths) {
      this.database.run('DELETE FROM protected_files WHERE task_id = ? AND path = ?', task, path);
    }
    this.database.changed({ area: 'protected', task });
  }

  /** Oldest first. */
  restores(task: TaskId): Restore[] {
    const rows = this.database.all<Omit<Restore, 'files'> & { files: string }>(
      `SELECT id, from_commit AS "from", to_commit AS "to", files, kept, state,
         told_turn AS toldTurn FROM protected_restores WHERE task_id = ? ORDER BY id`,
      task,
    );
    return rows.map((row) => ({ ...row, files: fromJson(row.files) as RepoPath[] }));
  }

  planRestore(task: TaskId, plan: Pick<Restore, 'from' | 'to' | 'files' | 'kept'>): void {
    this.database.run(
      `INSERT INTO protected_restores (task_id, from_commit, to_commit, files, kept, state, created_at)
       VALUES (?, ?, ?, ?, ?, 'planned', ?)`,
      ...[task, plan.from, plan.to, toJson(plan.files), plan.kept, Date.now()],
    );
    this.database.changed({ area: 'protected', task });
  }

  settleRestore(task: TaskId, id: number, state: 'landed' | 'dropped'): void {
    this.database.run('UPDATE protected_restores SET state = ? WHERE id = ?', state, id);
    this.database.changed({ area: 'protected', task });
  }

  markRestoreTold(task: TaskId, id: number, turn: number): void {
    this.database.run('UPDATE protected_restores SET told_turn = ? WHERE id = ?', turn, id);
    this.database.changed({ area: 'protected', task });
  }
}
