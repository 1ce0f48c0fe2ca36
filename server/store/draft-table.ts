import { createHash } from 'node:crypto';
import { type Actor, reviewerOf } from '../../shared/call';
import { tickKey } from '../../shared/drafts';
import type { TaskId } from '../../shared/ids';
import type { DraftPlace, Tick } from '../../shared/protocol/drafts';
import { type Database, fromJson, PAGE_CHARACTERS, toJson } from './database';
import { changedFor } from './private-change';

export interface StoredDraft {
  id: number;
  box: string;
  text: string;
  place: DraftPlace | null;
  /** Feedback with a higher id was sent after the text last changed. */
  afterFeedback: number;
  savedAt: number;
}

type DraftRow = Omit<StoredDraft, 'place'> & { place: string | null };

const MINE = 'task_id = ? AND reviewer = ?';
const SELECT = `SELECT id, box, text, place, after_feedback AS afterFeedback, saved_at AS savedAt
  FROM drafts WHERE ${MINE}`;

/** A review in progress: each reviewer's unsent boxes and ticks. */
export class DraftTable {
  constructor(private readonly database: Database) {}

  save(
    task: TaskId,
    actor: Actor,
    { box, text, place }: Pick<StoredDraft, 'box' | 'text' | 'place'>,
  ): void {
    this.database.run(
      `INSERT INTO drafts (task_id, reviewer, box, text, place, after_feedback, actor, saved_at)
       VALUES (?, ?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM feedback WHERE task_id = ?), ?, ?)
       ON CONFLICT DO UPDATE SET text = excluded.text, place = excluded.place,
         after_feedback = iif(text = excluded.text, after_feedback, excluded.after_feedback),
         actor = excluded.actor, saved_at = excluded.saved_at`,
      ...[task, reviewerOf(actor), box, text, toJson(place), task, toJson(actor), Date.now()],
    );
    this.changed(task, actor);
  }

  discard(task: TaskId, actor: Actor, box: string): void {
    const sql = `DELETE FROM drafts WHERE ${MINE} AND box = ?`;
    const { changes } = this.database.run(sql, task, reviewerOf(actor), box);
    if (changes > 0) this.changed(task, actor);
  }

  find(task: TaskId, actor: Actor, box: string): StoredDraft | null {
    const row = this.database.get<DraftRow>(`${SELECT} AND box = ?`, task, reviewerOf(actor), box);
    return row === undefined ? null : toDraft(row);
  }

  boxes(task: TaskId, actor: Actor): string[] {
    const sql = `SELECT box FROM drafts WHERE ${MINE}`;
    return this.database.all<{ box: string }>(sql, task, reviewerOf(actor)).map(({ box }) => box);
  }

  page(task: TaskId, actor: Actor, after: number): { items: StoredDraft[]; more: boolean } {
    const { rows, more } = this.database.upTo<DraftRow>(
      PAGE_CHARACTERS,
      (row) => row.text + (row.place ?? ''),
      `${SELECT} AND id > ? ORDER BY id`,
      ...[task, reviewerOf(actor), after],
    );
    return { items: rows.map(toDraft), more };
  }

  addSideMessage(task: TaskId, actor: Actor, message: string): void {
    const sql = 'INSERT OR IGNORE INTO side_messages (task_id, reviewer, digest) VALUES (?, ?, ?)';
    this.database.run(sql, task, reviewerOf(actor), digest(message));
    this.changed(task, actor);
  }

  /** Whether the message came from another box. It is forgotten, so it answers yes only once. */
  takeSideMessage(task: TaskId, actor: Actor, message: string): boolean {
    const sql = `DELETE FROM side_messages WHERE ${MINE} AND digest = ?`;
    return this.database.run(sql, task, reviewerOf(actor), digest(message)).changes > 0;
  }

  tick(task: TaskId, actor: Actor, tick: Tick): void {
    this.database.run(
      `INSERT OR IGNORE INTO ticks (task_id, reviewer, digest, tick, actor, created_at)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[task, reviewerOf(actor), digest(tickKey(tick)), toJson(tick), toJson(actor), Date.now()],
    );
    this.changed(task, actor);
  }

  untick(task: TaskId, actor: Actor, tick: Tick): void {
    const sql = `DELETE FROM ticks WHERE ${MINE} AND digest = ?`;
    this.database.run(sql, task, reviewerOf(actor), digest(tickKey(tick)));
    this.changed(task, actor);
  }

  /** Has `successor` stand for the same change as `tick`, and gives it to everyone who had that. */
  carryTick(task: TaskId, tick: Tick, successor: Tick): void {
    const [before, after] = [digest(tickKey(tick)), digest(tickKey(successor))];
    const sql = 'INSERT OR REPLACE INTO tick_successors VALUES (?, ?, ?)';
    this.database.run(sql, task, before, toJson(successor));
    const carried = this.database.all<{ reviewer: string }>(
      `INSERT OR IGNORE INTO ticks (task_id, reviewer, digest, tick, actor, created_at)
       SELECT task_id, reviewer, ?, ?, actor, created_at FROM ticks WHERE task_id = ? AND digest = ?
       RETURNING reviewer`,
      ...[after, toJson(successor), task, before],
    );
    for (const { reviewer } of carried)
      changedFor(this.database, reviewer, { area: 'draft', task });
  }

  /** The tick, and those that syncs have made of it since. */
  withSuccessors(task: TaskId, first: Tick): Tick[] {
    const sql = 'SELECT successor FROM tick_successors WHERE task_id = ? AND digest = ?';
    const found = new Map([[tickKey(first), first]]);
    for (const key of found.keys()) {
      const row = this.database.get<{ successor: string }>(sql, task, digest(key));
      const next = fromJson(row?.successor ?? null) as Tick | null;
      if (next !== null) found.set(tickKey(next), next);
    }
    return [...found.values()];
  }

  ticks(
    task: TaskId,
    actor: Actor,
    after: number,
  ): { items: { id: number; tick: Tick }[]; more: boolean } {
    const { rows, more } = this.database.upTo<{ id: number; tick: string }>(
      PAGE_CHARACTERS,
      (row) => row.tick,
      `SELECT id, tick FROM ticks WHERE ${MINE} AND id > ? ORDER BY id`,
      ...[task, reviewerOf(actor), after],
    );
    return { items: rows.map(({ id, tick }) => ({ id, tick: fromJson(tick) as Tick })), more };
  }

  private changed(task: TaskId, actor: Actor): void {
    changedFor(this.database, reviewerOf(actor), { area: 'draft', task });
  }
}

function toDraft(row: DraftRow): StoredDraft {
  return { ...row, place: fromJson(row.place) as DraftPlace | null };
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
