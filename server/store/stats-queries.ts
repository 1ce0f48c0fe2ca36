import type { TaskId } from '../../shared/ids';
import type { TaskStatus } from '../../shared/task-status';
import { COUNTERS, type Tally } from '../../shared/token-sums';
import type { Effort, TurnKind, TurnOutcome, Usage } from '../../shared/turn';
import { type Database, fromJson } from './database';

export interface UsageGroup extends Tally {
  task: string;
  agent: string;
  model: string | null;
}

export interface TimedTurn {
  id: number;
  task: string;
  number: number;
  kind: TurnKind;
  outcome: TurnOutcome | null;
  agent: string;
  model: string | null;
  effort: Effort | null;
  startedAt: number;
  endedAt: number | null;
  previousStartedAt: number | null;
  usage: Usage | null;
}

export interface TaskPast {
  statuses: { to: TaskStatus; at: number }[];
  /** A trigger on `tasks` writes these. */
  waits: { reason: string; from: number; to: number | null }[];
}

interface TurnFilter {
  since: number;
  before: number | null;
  limit: number;
  among: 'all' | 'reported';
}

export const IN_TASKS = 'task_id IN (SELECT value FROM json_each(?))';
/** Usage is reported as a turn ends, so that is the moment that puts it in a window. */
export const AGENT_TURNS = `${IN_TASKS} AND kind != 'manual' AND (ended_at IS NULL OR ended_at >= ?)`;
const CODE = '(SELECT code FROM tasks WHERE id = task_id)';
const TOKENS = COUNTERS.map((counter) => `usage ->> '${counter}Tokens'`);
/** The columns of a `Tally`, over rows that have a `usage`. */
export const TALLY = [
  `count(*) AS count, count(coalesce(${TOKENS.join()})) AS reported`,
  ...COUNTERS.map(
    (counter, index) =>
      `total(${TOKENS[index]}) AS ${counter}, count(${TOKENS[index]}) AS ${counter}Known`,
  ),
].join();

/** Reads across the turns and histories of many tasks. It writes nothing. */
export class StatsQueries {
  constructor(private readonly database: Database) {}

  everyTask(): TaskId[] {
    return this.database.all<{ id: TaskId }>('SELECT id FROM tasks').map(({ id }) => id);
  }

  descendants(code: string): TaskId[] {
    const sql = `WITH RECURSIVE below (id, code) AS (
        SELECT id, code FROM tasks WHERE parent = ?
        UNION SELECT tasks.id, tasks.code FROM tasks JOIN below ON tasks.parent = below.code
      ) SELECT id FROM below`;
    return this.database.all<{ id: TaskId }>(sql, code).map(({ id }) => id);
  }

  usage(tasks: readonly TaskId[], since: number): UsageGroup[] {
    const sql = `SELECT ${CODE} AS task, agent, model, ${TALLY} FROM turns WHERE ${AGENT_TURNS}
      GROUP BY task_id, agent, model`;
    return this.database.all(sql, JSON.stringify(tasks), since);
  }

  turnCounts(tasks: readonly TaskId[]): { requested: number; manual: number }[] {
    return this.database.all(
      `SELECT total(kind = 'manual') AS manual,
         total(kind != 'manual' AND actor ->> 'kind' IN ('human', 'member', 'builder')) AS requested
       FROM turn_entries JOIN turns USING (task_id, number) WHERE ${IN_TASKS} AND role = 'human'`,
      JSON.stringify(tasks),
    );
  }

  pasts(tasks: readonly TaskId[]): TaskPast[] {
    const rows = this.database.all<Record<keyof TaskPast, string>>(
      `SELECT json_group_array(json_object('to', to_status, 'at', created_at) ORDER BY id) AS statuses,
         (SELECT json_group_array(json_object('reason', reason, 'from', started_at, 'to', ended_at))
           FROM waits WHERE waits.task_id = status_history.task_id) AS waits
       FROM status_history WHERE ${IN_TASKS} GROUP BY task_id`,
      JSON.stringify(tasks),
    );
    return rows.map(
      (row) => ({ statuses: fromJson(row.statuses), waits: fromJson(row.waits) }) as TaskPast,
    );
  }

  /** Newest first, from the one before the turn whose id is `before`. */
  turns(tasks: readonly TaskId[], { since, before, limit, among }: TurnFilter): TimedTurn[] {
    const filter = among === 'reported' ? `AND coalesce(${TOKENS.join()}) IS NOT NULL` : '';
    const rows = this.database.all<Omit<TimedTurn, 'usage'> & { usage: string | null }>(
      `SELECT rowid AS id, ${CODE} AS task, number, kind, outcome, agent, model, effort, usage,
         started_at AS startedAt, ended_at AS endedAt,
         (SELECT started_at FROM turns AS previous WHERE previous.task_id = turns.task_id
           AND previous.number < turns.number ORDER BY number DESC LIMIT 1) AS previousStartedAt
       FROM turns WHERE rowid IN (
         SELECT rowid FROM turns WHERE ${AGENT_TURNS} ${filter} AND (? IS NULL OR
           (started_at, rowid) < (SELECT started_at, rowid FROM turns WHERE rowid = ?))
         ORDER BY started_at DESC, rowid DESC LIMIT ?
       ) ORDER BY started_at DESC, rowid DESC`,
      ...[JSON.stringify(tasks), since, before, before, limit],
    );
    return rows.map((row) => ({ ...row, usage: fromJson(row.usage) as Usage | null }));
  }
}
