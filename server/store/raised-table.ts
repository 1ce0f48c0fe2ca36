import { randomBytes } from 'node:crypto';
import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { oneLine } from '../../shared/plain-text';
import type { DecisionKind } from '../../shared/raised';
import type { TaskStatus } from '../../shared/task-status';
import {
  type Database,
  fromJson,
  PAGE_CHARACTERS,
  type Stored,
  toJson,
  type Value,
  withActor,
} from './database';

const EXCERPT_CHARACTERS = 300;

export interface NewRaised {
  task: TaskId;
  turn: number;
  blocking: boolean;
  content: string;
  options: string[];
  proposedCode: string | null;
  proposedPrompt: string | null;
}

export interface Decision {
  kind: DecisionKind;
  text: string;
  /** Wishes for the task that a promotion makes. */
  goal: string | null;
  code: string | null;
  actor: Actor;
  at: number;
}

/** What the queue needs of an item, without its long texts. */
export interface RaisedOutline {
  seq: number;
  id: string;
  taskCode: string;
  taskStatus: TaskStatus;
  blocking: boolean;
  excerpt: string;
  decisionKind: DecisionKind | null;
  deliveredInTurn: number | null;
  promotedTo: string | null;
  at: number;
}

export interface Raised extends NewRaised, RaisedOutline {
  flaggedBy: { actor: Actor; at: number } | null;
  decision: Decision | null;
}

export interface RaisedComment {
  content: string;
  actor: Actor;
  at: number;
}

type OutlineRow = Omit<RaisedOutline, 'blocking'> & { blocking: number };
type Row = Omit<Raised, 'blocking' | 'options' | 'flaggedBy' | 'decision'> & {
  blocking: number;
  options: string;
  flaggedBy: string | null;
  decision: string | null;
};

const OUTLINE = `r.seq, r.id, t.code AS taskCode, t.status AS taskStatus, blocking, excerpt,
  decision_kind AS decisionKind, delivered_in_turn AS deliveredInTurn, promoted_to AS promotedTo,
  r.created_at AS at`;
const FROM = 'FROM raised_items r JOIN tasks t ON t.id = r.task_id';
const SELECT = `SELECT ${OUTLINE}, task_id AS task, turn, content, options, decision,
  proposed_code AS proposedCode, proposed_prompt AS proposedPrompt, flagged_by AS flaggedBy ${FROM}`;

/** The questions and notes that agents raise, and what people decide about them. */
export class RaisedTable {
  constructor(private readonly database: Database) {}

  add(item: NewRaised, actor: Actor): string {
    let id: string;
    do id = randomBytes(4).toString('hex');
    while (this.find(id) !== null);
    const excerpt = oneLine(item.content.trimStart().slice(0, EXCERPT_CHARACTERS));
    this.database.run(
      `INSERT INTO raised_items (id, task_id, turn, blocking, excerpt, content, options,
         proposed_code, proposed_prompt, actor, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[id, item.task, item.turn, Number(item.blocking), excerpt, item.content],
      ...[toJson(item.options), item.proposedCode, item.proposedPrompt, toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'raised', task: item.task });
    return id;
  }

  find(id: string): Raised | null {
    return this.select('r.id = ?', id)[0] ?? null;
  }

  options(id: string): string[] {
    const sql = 'SELECT options FROM raised_items WHERE id = ?';
    return fromJson(this.database.get<{ options: string }>(sql, id)?.options ?? '[]') as string[];
  }

  openWithContent(task: TaskId, content: string): Raised | null {
    const where = 'task_id = ? AND decision_kind IS NULL AND content = ?';
    return this.select(where, task, content)[0] ?? null;
  }

  ofTask(task: TaskId): Raised[] {
    return this.select('task_id = ?', task);
  }

  page(task: TaskId, afterSeq: number): { items: Raised[]; more: boolean } {
    const { rows, more } = this.database.upTo<Row & { talk: string | null }>(
      PAGE_CHARACTERS,
      (row) => [row.content, row.options, row.proposedPrompt, row.decision, row.talk].join(''),
      `SELECT *, (SELECT group_concat(content) FROM raised_comments WHERE item_id = item.id) AS talk
       FROM (${SELECT} WHERE task_id = ? AND r.seq > ?) item ORDER BY seq`,
      task,
      afterSeq,
    );
    return { items: rows.map(toRaised), more };
  }

  /** The items that hold up accept. */
  openBlocking(task: TaskId): { id: string; content: string }[] {
    return this.database.all(
      `SELECT id, content FROM raised_items
       WHERE task_id = ? AND blocking AND decision_kind IS NULL ORDER BY seq`,
      task,
    );
  }

  /** Decided, and not yet read by the agent. */
  undelivered(task: TaskId): Raised[] {
    const where = 'task_id = ? AND decision_kind IS NOT NULL AND delivered_in_turn IS NULL';
    return this.select(where, task);
  }

  /** Every item in the project, oldest first. */
  outlines(): RaisedOutline[] {
    const rows = this.database.all<OutlineRow>(`SELECT ${OUTLINE} ${FROM} ORDER BY r.seq`);
    return rows.map((row) => ({ ...row, blocking: row.blocking === 1 }));
  }

  decide(item: Raised, decision: Decision): void {
    this.set(item, 'decision_kind = ?, decision = ?', decision.kind, toJson(decision));
  }

  undo(item: Raised, actor: Actor): void {
    const by = toJson({ actor, at: Date.now() });
    this.set(item, 'decision_kind = NULL, decision = NULL, undone_by = ?', by);
  }

  flag(item: Raised, { blocking }: Pick<Raised, 'blocking'>, actor: Actor): void {
    const by = toJson({ actor, at: Date.now() });
    this.set(item, 'blocking = ?, flagged_by = ?', Number(blocking), by);
  }

  markPromoted(item: Raised, code: string): void {
    this.set(item, 'promoted_to = ?', code);
  }

  markDelivered(item: Raised, turn: number): void {
    this.set(item, 'delivered_in_turn = ?', turn);
  }

  addComment(item: Raised, content: string, actor: Actor): void {
    this.database.run(
      'INSERT INTO raised_comments (item_id, content, actor, created_at) VALUES (?, ?, ?, ?)',
      ...[item.id, content, toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'raised', task: item.task });
  }

  comments(id: string): RaisedComment[] {
    const rows = this.database.all<Stored<RaisedComment>>(
      'SELECT content, actor, created_at AS at FROM raised_comments WHERE item_id = ? ORDER BY id',
      id,
    );
    return rows.map(withActor<RaisedComment>);
  }

  private select(where: string, ...values: Value[]): Raised[] {
    const sql = `${SELECT} WHERE ${where} ORDER BY r.seq`;
    return this.database.all<Row>(sql, ...values).map(toRaised);
  }

  private set(item: Raised, assignments: string, ...values: Value[]): void {
    this.database.run(`UPDATE raised_items SET ${assignments} WHERE id = ?`, ...values, item.id);
    this.database.changed({ area: 'raised', task: item.task });
  }
}

function toRaised(row: Row): Raised {
  return {
    ...row,
    blocking: row.blocking === 1,
    options: fromJson(row.options) as string[],
    flaggedBy: fromJson(row.flaggedBy) as Raised['flaggedBy'],
    decision: fromJson(row.decision) as Decision | null,
  };
}
