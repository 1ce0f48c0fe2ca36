import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import { type Database, fromJson, toJson } from './database';

export interface Sync {
  id: number;
  task: TaskId;
  state: 'pending' | 'merged' | 'up_to_date' | 'refused';
  /** Stored before the branch moves, so that after a crash git can say whether it did. */
  plan: SyncPlan | null;
}

/** The task's head before and after, which are the same when there is nothing to merge. */
export interface SyncPlan {
  tip: TargetTip;
  from: CommitId;
  to: CommitId;
}

export interface TargetTip {
  commit: CommitId;
  /** Such as `main` or `origin/main`. */
  name: string;
  source: 'local' | 'remote';
}

type Row = Omit<Sync, 'plan'> & Record<'tip' | 'from' | 'to', string | null>;

const HEADS = 'head_before AS "from", head_after AS "to"';

export class SyncTable {
  constructor(private readonly database: Database) {}

  insert(task: TaskId, actor: Actor): number {
    const { lastInsertRowid } = this.database.run(
      "INSERT INTO syncs (task_id, state, actor, created_at) VALUES (?, 'pending', ?, ?)",
      ...[task, toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'task', task });
    return Number(lastInsertRowid);
  }

  get(id: number): Sync {
    const sql = `SELECT id, task_id AS task, state, tip, ${HEADS} FROM syncs WHERE id = ?`;
    const row = this.database.get<Row>(sql, id);
    if (row === undefined) throw new Error(`The store has no sync ${id}.`);
    const { tip, from, to, ...sync } = row;
    const isPlanned = from !== null && to !== null;
    return { ...sync, plan: isPlanned ? { tip: fromJson(tip) as TargetTip, from, to } : null };
  }

  mergesNewestFirst(task: TaskId): Pick<SyncPlan, 'from' | 'to'>[] {
    const sql = `SELECT ${HEADS} FROM syncs WHERE task_id = ? AND state = 'merged' ORDER BY id DESC`;
    return this.database.all<Pick<SyncPlan, 'from' | 'to'>>(sql, task);
  }

  setPlan(id: number, { tip, from, to }: SyncPlan): void {
    const sql = 'UPDATE syncs SET tip = ?, head_before = ?, head_after = ? WHERE id = ?';
    this.database.run(sql, toJson(tip), from, to, id);
  }

  settle(id: number, state: Exclude<Sync['state'], 'pending'>): void {
    this.database.run('UPDATE syncs SET state = ? WHERE id = ?', state, id);
    this.database.changed({ area: 'task', task: this.get(id).task });
  }
}
