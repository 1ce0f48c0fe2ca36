import type { TaskId } from '../../shared/ids';
import { addTallies, EMPTY_TALLY, type Tally, tallyOf } from '../../shared/token-sums';
import type { Usage } from '../../shared/turn';
import { type Database, fromJson, toJson } from './database';
import { AGENT_TURNS, IN_TASKS, TALLY } from './stats-queries';

/** Stands for the tool of a result whose call was never seen. */
export const UNSEEN = '';

/** An open task keeps this many calls at any age, since its next request may repeat their results. */
const CALLS_ALWAYS_KEPT = 100;

export interface ToolCounts {
  calls: number;
  results: number;
  /** How many of the results are in `tokens`. */
  measured: number;
  tokens: number;
  /** How many of the results said whether they were errors. */
  judged: number;
  errors: number;
}

export interface RecordedCall {
  id: number;
  task: TaskId;
  tool: string;
}

/** Each task's record of tools and of the usage that the proxy saw. Write inside a transaction. */
export class ToolTable {
  constructor(private readonly database: Database) {}

  /** Some servers number each answer's calls from zero, so an id that has been answered is free again. */
  addCall(task: TaskId, callId: string, tool: string, at: number): void {
    const known = this.lastCall(task, callId);
    if (known?.isAnswered === 0 && known.tool === tool) return;
    this.insertCall(task, callId, tool, at);
    this.count(task, tool, { calls: 1 });
  }

  /** Counts a result as yet unmeasured. Null if it has been counted before. */
  addResult(
    task: TaskId,
    callId: string,
    at: number,
    outcome?: 'ok' | 'error',
  ): RecordedCall | null {
    const known = this.lastCall(task, callId);
    if (known?.isAnswered === 1) return null;
    const id = known?.id ?? this.insertCall(task, callId, UNSEEN, at);
    const tool = known?.tool ?? UNSEEN;
    const errors = outcome === undefined ? null : Number(outcome === 'error');
    const sql = 'UPDATE recent_calls SET is_answered = 1, is_error = ? WHERE id = ?';
    this.database.run(sql, errors, id);
    this.count(task, tool, { results: 1, ...(errors !== null && { judged: 1, errors }) });
    return { id, task, tool };
  }

  setSize({ id, task, tool }: RecordedCall, tokens: number): void {
    this.database.run('UPDATE recent_calls SET tokens = ? WHERE id = ?', tokens, id);
    this.count(task, tool, { measured: 1, tokens });
  }

  /** A request with no answer adds no usage, but shows that the turn went through the proxy. */
  addRequest(task: TaskId, turn: number, at: number, answer: { usage: Usage | null } | null): void {
    const before = this.database.get<{ tally: string }>(
      'SELECT tally FROM turn_traffic WHERE task_id = ? AND turn = ?',
      ...[task, turn],
    );
    const tally = addTallies(
      before === undefined ? EMPTY_TALLY : (fromJson(before.tally) as Tally),
      answer === null ? EMPTY_TALLY : tallyOf(answer.usage),
    );
    this.database.run(
      'INSERT OR REPLACE INTO turn_traffic VALUES (?, ?, ?)',
      task,
      turn,
      toJson(tally),
    );
    if (answer !== null) {
      const sql = 'INSERT INTO recent_requests (task_id, usage, created_at) VALUES (?, ?, ?)';
      this.database.run(sql, task, toJson(answer.usage), at);
    }
    this.database.changed({ area: 'usage', task });
  }

  /** By tool. Without `since` it is the tasks' whole life, and with it what is left of that window. */
  tools(tasks: readonly TaskId[], since: number | null): (ToolCounts & { tool: string })[] {
    if (since === null) {
      return this.database.all(
        `SELECT tool, sum(calls) AS calls, sum(results) AS results, sum(measured) AS measured,
           sum(tokens) AS tokens, sum(judged) AS judged, sum(errors) AS errors
         FROM tool_totals WHERE ${IN_TASKS} GROUP BY tool`,
        JSON.stringify(tasks),
      );
    }
    return this.database.all(
      `SELECT tool, sum(tool != '${UNSEEN}') AS calls, sum(is_answered) AS results,
         count(tokens) AS measured, total(tokens) AS tokens,
         count(is_error) AS judged, total(is_error) AS errors
       FROM recent_calls WHERE ${IN_TASKS} AND created_at >= ? GROUP BY tool`,
      ...[JSON.stringify(tasks), since],
    );
  }

  observed(tasks: readonly TaskId[], since: number | null): Tally[] {
    if (since !== null) {
      const sql = `SELECT ${TALLY} FROM recent_requests WHERE ${IN_TASKS} AND created_at >= ?`;
      return this.database.all(sql, JSON.stringify(tasks), since);
    }
    const sums = Object.keys(EMPTY_TALLY).map((field) => `total(tally ->> '${field}') AS ${field}`);
    const sql = `SELECT ${sums.join()} FROM turn_traffic WHERE ${IN_TASKS}`;
    return this.database.all(sql, JSON.stringify(tasks));
  }

  /** What the record lacks: turns that ended with no request on it, and rows that were pruned. */
  coverage(
    tasks: readonly TaskId[],
    since: number,
  ): { recordedTurns: number; unrecordedTurns: number; prunedUntil: number }[] {
    const ids = JSON.stringify(tasks);
    return this.database.all(
      `SELECT (SELECT count(*) FROM turn_traffic WHERE ${IN_TASKS}) AS recordedTurns,
        (SELECT count(*) FROM turns WHERE ${AGENT_TURNS} AND outcome IS NOT NULL AND NOT EXISTS (
          SELECT 1 FROM turn_traffic WHERE task_id = turns.task_id AND turn = turns.number
        )) AS unrecordedTurns,
        (SELECT coalesce(max(pruned_until), -1) FROM recent_horizons WHERE ${IN_TASKS}) AS prunedUntil`,
      ...[ids, ids, since, ids],
    );
  }

  /**
   * Removes up to `limit` calls and as many requests that are older than `before` or beyond the
   * newest `keep`. Returns whether there may be more.
   */
  prune({ before, keep, limit }: Record<'before' | 'keep' | 'limit', number>): boolean {
    const isSpared = {
      recent_requests: 'FALSE',
      recent_calls: `(SELECT status FROM tasks WHERE id = old.task_id) NOT IN ('complete', 'abandoned')
        AND NOT EXISTS (SELECT 1 FROM recent_calls WHERE task_id = old.task_id AND id > old.id
          LIMIT 1 OFFSET ${CALLS_ALWAYS_KEPT - 1})`,
    };
    return this.database.transaction(() => {
      const removed = Object.entries(isSpared).map(([table, spared]) => {
        const rows = this.database.all<{ task: TaskId; at: number }>(
          `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} AS old
             WHERE (created_at < ? OR id <= (SELECT max(id) FROM ${table}) - ?) AND NOT (${spared})
             LIMIT ?) RETURNING task_id AS task, created_at AS at`,
          ...[before, keep, limit],
        );
        for (const { task, at } of rows) {
          this.database.run(
            `INSERT INTO recent_horizons VALUES (?, ?) ON CONFLICT DO UPDATE
             SET pruned_until = max(pruned_until, excluded.pruned_until)`,
            ...[task, at],
          );
        }
        return rows.length;
      });
      return removed.includes(limit);
    });
  }

  private lastCall(
    task: TaskId,
    callId: string,
  ): { id: number; tool: string; isAnswered: number } | undefined {
    return this.database.get(
      `SELECT id, tool, is_answered AS isAnswered FROM recent_calls INDEXED BY recent_calls_by_call
       WHERE task_id = ? AND call_id = ? ORDER BY id DESC LIMIT 1`,
      ...[task, callId],
    );
  }

  private insertCall(task: TaskId, callId: string, tool: string, at: number): number {
    const sql = `INSERT INTO recent_calls (task_id, call_id, tool, is_answered, created_at)
      VALUES (?, ?, ?, 0, ?)`;
    return Number(this.database.run(sql, task, callId, tool, at).lastInsertRowid);
  }

  private count(task: TaskId, tool: string, more: Partial<ToolCounts>): void {
    const { calls = 0, results = 0, measured = 0, tokens = 0, judged = 0, errors = 0 } = more;
    this.database.run(
      `INSERT INTO tool_totals VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
         calls = calls + excluded.calls, results = results + excluded.results,
         measured = measured + excluded.measured, tokens = tokens + excluded.tokens,
         judged = judged + excluded.judged, errors = errors + excluded.errors`,
      ...[task, tool, calls, results, measured, tokens, judged, errors],
    );
    this.database.changed({ area: 'usage', task });
  }
}
