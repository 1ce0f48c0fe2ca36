import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import type { TaskStatus } from '../../shared/task-status';
import { type Database, type Stored, toJson, withActor } from './database';

/** All that is needed to land a task, or to find out after a crash whether it landed. */
export interface Accept extends AcceptIntent {
  id: number;
  state: 'pending' | 'landed' | 'refused';
  /** The task's base when the accept was stored. */
  base: CommitId | null;
  /** The target's tip that `squash` is to replace. */
  targetBefore: CommitId | null;
  squash: CommitId | null;
  request: number | null;
  /**
   * How many attempts lazy has begun with nobody waiting for the answer. For a request, how often
   * the forge may have been told to merge it.
   */
  attempts: number;
  createdAt: number;
}

export interface AcceptIntent {
  task: TaskId;
  head: CommitId;
  fromStatus: TaskStatus;
  reason: string | null;
  message: string;
  actor: Actor;
  /** The pull request, if the forge makes the merge. */
  request?: number | null;
}

/** What a forge has put on a request's base. */
export interface ForgeMerge {
  head: CommitId;
  targetBefore: CommitId;
  /** A squash, a merge commit, or the last commit of a rebase. */
  squash: CommitId;
  /** The other commits of a rebase. */
  rebased: CommitId[];
}

const SELECT = `SELECT id, task_id AS task, state, head, base, from_status AS fromStatus, reason,
  message, target_before AS targetBefore, squash, actor, attempts, created_at AS createdAt,
  request_id AS request FROM accepts`;

export class AcceptTable {
  constructor(private readonly database: Database) {}

  insert(intent: AcceptIntent): number {
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO accepts (task_id, state, head, from_status, reason, message, actor, created_at,
         request_id, base)
       VALUES (?, 'pending', ?, ?, ?, ?, ?, ?, ?, (SELECT base FROM tasks WHERE id = ?))`,
      ...[intent.task, intent.head, intent.fromStatus, intent.reason, intent.message],
      ...[toJson(intent.actor), Date.now(), intent.request ?? null, intent.task],
    );
    this.database.changed({ area: 'accept', task: intent.task });
    return Number(lastInsertRowid);
  }

  get(id: number): Accept {
    const row = this.database.get<Stored<Accept>>(`${SELECT} WHERE id = ?`, id);
    if (row === undefined) throw new Error(`The store has no accept ${id}.`);
    return withActor(row);
  }

  lastLanded(task: TaskId): Accept | null {
    const sql = `${SELECT} WHERE task_id = ? AND state = 'landed' ORDER BY id DESC LIMIT 1`;
    const row = this.database.get<Stored<Accept>>(sql, task);
    return row === undefined ? null : withActor(row);
  }

  /** Oldest first. A task that was reopened can have landed more than once. */
  landed(task: TaskId): Accept[] {
    const sql = `${SELECT} WHERE task_id = ? AND state = 'landed' ORDER BY id`;
    return this.database.all<Stored<Accept>>(sql, task).map(withActor<Accept>);
  }

  /** Oldest first. Found through their jobs, which are few however long the history is. */
  pending(): Accept[] {
    const sql = `${SELECT} WHERE state = 'pending' AND id IN
      (SELECT payload ->> 'accept' FROM jobs WHERE kind IN ('accept', 'forge_accept'))
      ORDER BY id`;
    return this.database.all<Stored<Accept>>(sql).map(withActor<Accept>);
  }

  /** The last that lazy was asked to have the forge merge. */
  lastOfRequest(task: TaskId, request: number): Accept | null {
    const sql = `${SELECT} WHERE task_id = ? AND request_id = ? ORDER BY id DESC LIMIT 1`;
    const row = this.database.get<Stored<Accept>>(sql, task, request);
    return row === undefined ? null : withActor<Accept>(row);
  }

  /** Those since the task last landed that were given up with a squash built, newest first. */
  givenUp(task: TaskId): Accept[] {
    const sql = `${SELECT} WHERE task_id = ? AND state = 'refused' AND squash IS NOT NULL
      AND id > ? ORDER BY id DESC`;
    const since = this.lastLanded(task)?.id ?? 0;
    return this.database.all<Stored<Accept>>(sql, task, since).map(withActor<Accept>);
  }

  /** The squashes of a task's subtasks that may be on its branch, with no landing on record. */
  unrecordedSquashesInto(parent: string): CommitId[] {
    const sql = `SELECT squash FROM accepts WHERE state != 'landed' AND squash IS NOT NULL
      AND task_id IN (SELECT id FROM tasks WHERE parent = ? AND status != 'complete')`;
    return this.database.all<{ squash: CommitId }>(sql, parent).map(({ squash }) => squash);
  }

  countAttempt(id: number, change: 1 | -1): void {
    this.database.run('UPDATE accepts SET attempts = attempts + ? WHERE id = ?', change, id);
  }

  setSquash(id: number, targetBefore: CommitId, squash: CommitId): void {
    const sql = 'UPDATE accepts SET target_before = ?, squash = ? WHERE id = ?';
    this.database.run(sql, targetBefore, squash, id);
  }

  setMerge(id: number, { head, targetBefore, squash, rebased }: ForgeMerge): void {
    this.setSquash(id, targetBefore, squash);
    this.database.run('UPDATE accepts SET head = ? WHERE id = ?', head, id);
    for (const commit of rebased)
      this.database.run('INSERT OR IGNORE INTO rebased_commits VALUES (?, ?)', commit, id);
  }

  setReason(id: number, reason: string): void {
    this.database.run('UPDATE accepts SET reason = ? WHERE id = ?', reason, id);
  }

  settle(id: number, state: 'landed' | 'refused'): void {
    this.database.run('UPDATE accepts SET state = ? WHERE id = ?', state, id);
    this.database.changed({ area: 'accept', task: this.get(id).task });
  }
}
