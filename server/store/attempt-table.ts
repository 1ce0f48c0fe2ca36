import type { BranchName, CommitId, TaskId } from '../../shared/ids';
import { type Database, fromJson, toJson } from './database';

export interface ContestStart {
  target: BranchName;
  commit: CommitId;
  source: 'local' | 'remote';
}

/** The attempts at one prompt. */
export interface Contest {
  id: number;
  name: string;
  start: ContestStart | null;
  winner: string | null;
  /** In order, with those that have ended or left. */
  members: { task: TaskId; number: number }[];
}

export class AttemptTable {
  constructor(private readonly database: Database) {}

  open(name: string, tasks: readonly TaskId[]): void {
    const { lastInsertRowid } = this.database.run('INSERT INTO contests (name) VALUES (?)', name);
    for (const task of tasks) this.join(Number(lastInsertRowid), task);
  }

  /** A task that has left an earlier contest is forgotten there. */
  join(contest: number, task: TaskId): void {
    this.database.run(
      `INSERT OR REPLACE INTO attempts (task_id, contest_id, number)
       SELECT ?, ?, coalesce(max(number), 0) + 1 FROM attempts WHERE contest_id = ?`,
      ...[task, contest, contest],
    );
    this.announce(contest);
  }

  /** Also for a task that has left it. */
  contestOf(task: TaskId): Contest | null {
    const row = this.database.get<Pick<Contest, 'id' | 'name' | 'winner'> & { start: string }>(
      `SELECT id, name, start, winner FROM attempts JOIN contests ON id = contest_id
       WHERE task_id = ?`,
      task,
    );
    if (row === undefined) return null;
    const start = fromJson(row.start) as ContestStart | null;
    return { ...row, start, members: this.members(row.id) };
  }

  setStart(contest: number, start: ContestStart): void {
    this.database.run('UPDATE contests SET start = ? WHERE id = ?', toJson(start), contest);
  }

  decide(contest: number, winner: string): void {
    this.database.run('UPDATE contests SET winner = ? WHERE id = ?', winner, contest);
    this.announce(contest);
  }

  leave(task: TaskId): void {
    this.database.run('UPDATE attempts SET has_left = 1 WHERE task_id = ?', task);
    this.database.changed({ area: 'task', task });
  }

  private members(contest: number): Contest['members'] {
    const sql = 'SELECT task_id AS task, number FROM attempts WHERE contest_id = ? ORDER BY number';
    return this.database.all(sql, contest);
  }

  private announce(contest: number): void {
    for (const { task } of this.members(contest)) this.database.changed({ area: 'task', task });
  }
}
