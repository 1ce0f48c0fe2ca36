import type { Actor } from '../../shared/call';
import type { CommitId, RepoPath, TaskId } from '../../shared/ids';
import type { MergeConflict } from '../../shared/merge-conflict';
import { type Database, fromJson, toJson } from './database';

/** One merge into a task's branch. It is automatic if its actor is the system. */
export interface Sync {
  id: number;
  task: TaskId;
  /** One with conflicts is `resolving` until it has been committed or aborted. */
  state:
    | 'pending'
    | 'merged'
    | 'up_to_date'
    | 'refused'
    | 'skipped'
    | 'resolving'
    | 'resolved'
    | 'aborted';
  request: SyncRequest;
  actor: Actor;
  /** Stored before the branch moves, so that after a crash git can say whether it did. */
  plan: SyncPlan | null;
  conflict: SyncConflict | null;
}

export interface SyncRequest {
  /** The branch that the task was linked to, its own branch on the remote, or its target. */
  source: 'link' | 'branch' | 'target';
  /** What to merge, if it has been fetched already. */
  tip?: TargetTip;
  thenUnblock?: boolean;
}

/**
 * The task's head before and after, which are the same when there is nothing to merge. With
 * conflicts, `to` is a commit that holds their markers, and the branch never points to it.
 */
export interface SyncPlan {
  tip: TargetTip;
  from: CommitId;
  to: CommitId;
}

export interface SyncConflict {
  files: MergeConflict[];
  /** What was uncommitted before, and so is no part of the merge. */
  uncommitted: RepoPath[];
  /** The task's closing note, which it gets back when the merge ends. */
  finalNote: string | null;
}

export type UnfinishedMerge = Sync & { plan: SyncPlan; conflict: SyncConflict };

export interface TargetTip {
  commit: CommitId;
  /** Such as `main` or `origin/main`. */
  name: string;
  source: 'local' | 'remote';
}

type Row = Pick<Sync, 'id' | 'task' | 'state'> &
  Record<'request' | 'actor' | 'conflict' | 'tip' | 'from' | 'to', string | null>;

const SELECT = `SELECT id, task_id AS task, state, request, actor, conflict, tip,
  head_before AS "from", head_after AS "to" FROM syncs`;
const BY_SYSTEM = "actor ->> 'kind' = 'system'";

export class SyncTable {
  constructor(private readonly database: Database) {}

  insert(task: TaskId, actor: Actor, request: SyncRequest = { source: 'target' }): number {
    const { lastInsertRowid } = this.database.run(
      "INSERT INTO syncs (task_id, state, request, actor, created_at) VALUES (?, 'pending', ?, ?, ?)",
      ...[task, toJson(request), toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'task', task });
    return Number(lastInsertRowid);
  }

  get(id: number): Sync {
    const row = this.database.get<Row>(`${SELECT} WHERE id = ?`, id);
    if (row === undefined) throw new Error(`The store has no sync ${id}.`);
    return toSync(row);
  }

  /** Oldest first. Those of a busy task have no job until it is free. */
  pending(task: TaskId): Sync[] {
    const sql = `${SELECT} WHERE task_id = ? AND state = 'pending' ORDER BY id`;
    return this.database.all<Row>(sql, task).map(toSync);
  }

  unfinishedMerge(task: TaskId): UnfinishedMerge | null {
    const row = this.database.get<Row>(`${SELECT} WHERE task_id = ? AND state = 'resolving'`, task);
    return row === undefined ? null : (toSync(row) as UnfinishedMerge);
  }

  /**
   * Whether the task's head is `reviewed` (or begins so), or only lazy's clean merges of the target
   * follow that. From lazy's own records, since anyone can make a commit that looks like a sync.
   */
  followsCleanly(task: { id: TaskId; head: CommitId | null }, reviewed: string): boolean {
    const prefix = reviewed.toLowerCase();
    // A pending one counts too: if the head is its commit, it has landed and is about to say so.
    const steps = this.database.all<Pick<SyncPlan, 'from' | 'to'>>(
      `SELECT head_before AS "from", head_after AS "to" FROM syncs
       WHERE task_id = ? AND state IN ('merged', 'pending') AND request ->> 'source' = 'target'`,
      task.id,
    );
    const before = new Map(steps.flatMap(({ from, to }) => (from === to ? [] : [[to, from]])));
    let { head } = task;
    for (let left = before.size; left > 0 && head !== null && !head.startsWith(prefix); left -= 1) {
      head = before.get(head) ?? null;
    }
    return head?.startsWith(prefix) ?? false;
  }

  /** The turns for conflicts that lazy has started since anyone else moved the task on. */
  automaticTurns(task: TaskId): number {
    const lastAction = (table: string): string =>
      `(SELECT coalesce(max(created_at), 0) FROM ${table} WHERE task_id = ? AND NOT ${BY_SYSTEM})`;
    const sql = `SELECT count(*) AS count FROM syncs
      WHERE task_id = ? AND ${BY_SYSTEM} AND conflict IS NOT NULL
        AND created_at > max(${lastAction('status_history')}, ${lastAction('syncs')})`;
    return this.database.get<{ count: number }>(sql, task, task, task)?.count ?? 0;
  }

  setPlan(id: number, { tip, from, to }: SyncPlan): void {
    const sql = 'UPDATE syncs SET tip = ?, head_before = ?, head_after = ? WHERE id = ?';
    this.database.run(sql, toJson(tip), from, to, id);
  }

  /** Call it in a transaction. */
  beginResolving(id: number, plan: SyncPlan, conflict: SyncConflict): void {
    this.setPlan(id, plan);
    this.database.run('UPDATE syncs SET conflict = ? WHERE id = ?', toJson(conflict), id);
    this.settle(id, 'resolving');
  }

  settle(id: number, state: Exclude<Sync['state'], 'pending'>): void {
    this.database.run('UPDATE syncs SET state = ? WHERE id = ?', state, id);
    this.database.changed({ area: 'task', task: this.get(id).task });
  }

  /** Drops those that `isUnwanted` picks, unless they have begun to move the branch. */
  skipPending(task: TaskId, isUnwanted: (sync: Sync) => boolean = () => true): void {
    for (const sync of this.pending(task)) {
      if (sync.plan === null && isUnwanted(sync)) this.settle(sync.id, 'skipped');
    }
  }

  seenTip(task: TaskId): CommitId | null {
    const sql = 'SELECT tip FROM seen_tips WHERE task_id = ?';
    return this.database.get<{ tip: string }>(sql, task)?.tip ?? null;
  }

  setSeenTip(task: TaskId, tip: CommitId | null): void {
    if (this.seenTip(task) === tip) return;
    if (tip === null) this.database.run('DELETE FROM seen_tips WHERE task_id = ?', task);
    else this.database.run('INSERT OR REPLACE INTO seen_tips VALUES (?, ?)', task, tip);
  }
}

export function isAutomatic({ actor }: Pick<Sync, 'actor'>): boolean {
  return actor.kind === 'system';
}

function toSync({ tip, from, to, request, actor, conflict, ...sync }: Row): Sync {
  return {
    ...sync,
    request: fromJson(request) as SyncRequest,
    actor: fromJson(actor) as Actor,
    conflict: fromJson(conflict) as SyncConflict | null,
    plan: from !== null && to !== null ? { tip: fromJson(tip) as TargetTip, from, to } : null,
  };
}
