import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import type { JobKind, JobPayloads, Lane, ProjectJobKind } from '../../shared/jobs';
import { type Database, fromJson, toJson } from './database';

export interface NewJob<Kind extends JobKind = JobKind> {
  kind: Kind;
  task: Kind extends ProjectJobKind ? null : TaskId;
  lane: Lane;
  payload: JobPayloads[Kind];
  actor: Actor;
  /** The person whose action led to the job, when `actor` is not that person. */
  onBehalfOf?: Actor;
}

export interface Job<Kind extends JobKind = JobKind> extends Required<NewJob<Kind>> {
  id: number;
  /** How often its handler has thrown. */
  attempts: number;
  notBefore: number;
}

export interface Postponement {
  notBefore: number;
  waitingFor: string | null;
  attempts?: number;
  payload?: Job['payload'];
}

type JsonColumn = 'payload' | 'actor' | 'onBehalfOf';
type Row = Omit<Job, JsonColumn> & Record<JsonColumn, string>;

/** Holds unfinished jobs only, so it stays small. */
export class JobTable {
  constructor(private readonly database: Database) {}

  insert(job: NewJob): number {
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO jobs (kind, task_id, lane, payload, actor, on_behalf_of, created_at)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
      ...[job.kind, job.task, job.lane, toJson(job.payload), toJson(job.actor)],
      ...[toJson(job.onBehalfOf ?? job.actor), Date.now()],
    );
    return Number(lastInsertRowid);
  }

  all(): Job[] {
    const rows = this.database.all<Row>(
      `SELECT id, kind, task_id AS task, lane, payload, actor, on_behalf_of AS onBehalfOf,
         attempts, not_before AS notBefore FROM jobs ORDER BY id`,
    );
    return rows.map((row) => ({
      ...row,
      payload: fromJson(row.payload) as Job['payload'],
      actor: fromJson(row.actor) as Actor,
      onBehalfOf: fromJson(row.onBehalfOf) as Actor,
    }));
  }

  has(id: number): boolean {
    return this.database.get('SELECT 1 FROM jobs WHERE id = ?', id) !== undefined;
  }

  idsOf(task: TaskId | null, kind: JobKind): number[] {
    const sql = 'SELECT id FROM jobs WHERE task_id IS ? AND kind = ?';
    return this.database.all<{ id: number }>(sql, task, kind).map((row) => row.id);
  }

  postpone(id: number, { notBefore, waitingFor, attempts, payload }: Postponement): void {
    this.database.run(
      `UPDATE jobs SET not_before = ?, waiting_for = ?, attempts = coalesce(?, attempts),
         payload = coalesce(?, payload) WHERE id = ?`,
      ...[notBefore, waitingFor, attempts ?? null, toJson(payload ?? null), id],
    );
  }

  makeDue(id: number): void {
    this.database.run('UPDATE jobs SET not_before = 0 WHERE id = ?', id);
  }

  /** Whether it has been made due since it was last postponed. */
  isHurried(id: number): boolean {
    return (
      this.database.get('SELECT 1 FROM jobs WHERE id = ? AND not_before = 0', id) !== undefined
    );
  }

  delete(id: number): void {
    this.database.run('DELETE FROM jobs WHERE id = ?', id);
  }
}
