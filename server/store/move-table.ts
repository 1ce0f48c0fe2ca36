import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import type { Problem } from '../../shared/refusal';
import { type Database, fromJson, toJson } from './database';
import type { TargetTip } from './sync-table';
import type { Task } from './task-table';

export type Place = Pick<Task, 'parent' | 'target'>;

export interface Move {
  id: number;
  task: TaskId;
  state: 'pending' | 'moved' | 'dropped';
  /** Null when the task only follows its parent, which has ended or been moved. */
  wish: Wish | null;
  /** Stored before the branch moves, so that after a crash git can say whether it did. */
  plan: MovePlan | null;
}

export interface Wish {
  place: Place;
  onConflict: 'refuse' | 'resolve';
}

export interface MovePlan {
  place: Place;
  /** The head before and after. */
  from: CommitId;
  to: CommitId;
  /** Where the task's own work begins, before and after. */
  formerBase: CommitId;
  base: CommitId;
  /** Null if the new target could not be looked up. */
  tip: TargetTip | null;
  /** Whether a review of `from` holds for `to`. */
  isSameChange: boolean;
  /** What kept the new target's files from being brought in, if anything did. */
  obstacle: Problem | null;
  /** Whether a sync turn is to resolve that. */
  wantsSync: boolean;
}

type Row = Omit<Move, 'wish' | 'plan'> & Record<'wish' | 'plan', string | null>;

const SELECT = 'SELECT id, task_id AS task, state, wish, plan FROM moves';

export class MoveTable {
  constructor(private readonly database: Database) {}

  insert(task: TaskId, wish: Wish | null, actor: Actor): number {
    const { lastInsertRowid } = this.database.run(
      "INSERT INTO moves (task_id, state, wish, actor, created_at) VALUES (?, 'pending', ?, ?, ?)",
      ...[task, toJson(wish), toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'task', task });
    return Number(lastInsertRowid);
  }

  get(id: number): Move {
    const row = this.database.get<Row>(`${SELECT} WHERE id = ?`, id);
    if (row === undefined) throw new Error(`The store has no move ${id}.`);
    return toMove(row);
  }

  isMoving(task: TaskId): boolean {
    const sql = "SELECT 1 FROM moves WHERE task_id = ? AND state = 'pending'";
    return this.database.get(sql, task) !== undefined;
  }

  /** The moves that were made, newest first. */
  made(task: TaskId): MovePlan[] {
    const sql = `${SELECT} WHERE task_id = ? AND state = 'moved' ORDER BY id DESC`;
    return this.database.all<Row>(sql, task).flatMap((row) => toMove(row).plan ?? []);
  }

  /** The moves that may have moved the branch, and are not yet recorded. */
  planned(task: TaskId): MovePlan[] {
    const sql = `${SELECT} WHERE task_id = ? AND state = 'pending'`;
    return this.database.all<Row>(sql, task).flatMap((row) => toMove(row).plan ?? []);
  }

  setPlan(id: number, plan: MovePlan | null): void {
    this.database.run('UPDATE moves SET plan = ? WHERE id = ?', toJson(plan), id);
  }

  settle(id: number, state: Exclude<Move['state'], 'pending'>): void {
    this.database.run('UPDATE moves SET state = ? WHERE id = ?', state, id);
    this.database.changed({ area: 'task', task: this.get(id).task });
  }

  /** Notes that neither `base` nor its ancestors are the task's work. */
  addFormerBase(task: TaskId, base: CommitId): void {
    const sql = 'INSERT INTO former_bases (task_id, base) VALUES (?, ?) ON CONFLICT DO NOTHING';
    this.database.run(sql, task, base);
  }

  formerBases(task: TaskId): CommitId[] {
    const sql = 'SELECT base FROM former_bases WHERE task_id = ?';
    return this.database.all<{ base: CommitId }>(sql, task).map(({ base }) => base);
  }
}

function toMove(row: Row): Move {
  return {
    ...row,
    wish: fromJson(row.wish) as Move['wish'],
    plan: fromJson(row.plan) as Move['plan'],
  };
}
