import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import type { Effort, Usage } from '../../shared/turn';
import type { Utterance } from '../agents/interactive';
import { type Database, fromJson, toJson } from './database';

/** All that a later daemon needs to find a conversation and to record it. */
export interface Setting {
  agent: string;
  harness: string;
  model: string | null;
  effort: Effort | null;
  /** When it began, by the clock of the place where the agent ran. */
  since: number;
  /** The session that it continued, or on the host the one that it began. */
  session: string | null;
  /** Set when it ran on the person's machine, with the variables that locate the agent's files. */
  host: { folder: string; variables: Record<string, string> } | null;
  /** Null without a task. */
  commitBefore: CommitId | null;
}

export interface NewConversation {
  task: TaskId | null;
  kind: 'pair' | 'chat';
  actor: Actor;
  setting: Setting;
}

export interface Conversation extends NewConversation {
  id: number;
  title: string | null;
  usage: Usage | null;
  turn: number | null;
  untold: 'conversation' | 'instructions' | null;
  startedAt: number;
  endedAt: number | null;
}

type Row = Omit<Conversation, 'actor' | 'setting' | 'usage'> &
  Record<'actor' | 'setting' | 'usage', string | null>;

const SELECT = `SELECT id, task_id AS task, kind, actor, setting, title, usage, turn, untold,
  started_at AS startedAt, ended_at AS endedAt FROM conversations`;

export class ConversationTable {
  constructor(private readonly database: Database) {}

  open(conversation: NewConversation): Conversation {
    const { task, kind, actor, setting } = conversation;
    const startedAt = Date.now();
    const { lastInsertRowid } = this.database.run(
      'INSERT INTO conversations (task_id, kind, actor, setting, started_at) VALUES (?, ?, ?, ?, ?)',
      ...[task, kind, toJson(actor), toJson(setting), startedAt],
    );
    this.announce(task);
    const unknown = { title: null, usage: null, turn: null, untold: null, endedAt: null };
    return { ...conversation, ...unknown, id: Number(lastInsertRowid), startedAt };
  }

  close({ id, task }: Conversation, { turn, untold }: Pick<Conversation, 'turn' | 'untold'>): void {
    const sql = 'UPDATE conversations SET turn = ?, untold = ?, ended_at = ? WHERE id = ?';
    this.database.run(sql, turn, untold, Date.now(), id);
    this.announce(task);
  }

  /** Ends one that has no task. A later call replaces what an earlier one stored. */
  keep(id: number, title: string | null, messages: Utterance[], usage: Usage | null): void {
    this.database.run(
      'UPDATE conversations SET title = ?, messages = ?, usage = ?, ended_at = ? WHERE id = ?',
      ...[title, toJson(messages), toJson(usage), Date.now(), id],
    );
  }

  find(id: number): Conversation | null {
    return this.select('WHERE id = ?', id)[0] ?? null;
  }

  messagesOf(id: number): Utterance[] {
    const sql = 'SELECT messages FROM conversations WHERE id = ?';
    const row = this.database.get<{ messages: string | null }>(sql, id);
    return (fromJson(row?.messages ?? null) as Utterance[] | null) ?? [];
  }

  /** Those without a task in which something was said, newest first. */
  kept(before: number, limit: number): Conversation[] {
    return this.select(
      'WHERE title IS NOT NULL AND id < ? ORDER BY id DESC LIMIT ?',
      before,
      limit,
    );
  }

  openWithoutTask(): Conversation[] {
    return this.select('WHERE ended_at IS NULL AND task_id IS NULL');
  }

  untold(task: TaskId): Conversation[] {
    return this.select('WHERE untold IS NOT NULL AND task_id = ? ORDER BY id', task);
  }

  markTold(task: TaskId): void {
    const sql = 'UPDATE conversations SET untold = NULL WHERE untold IS NOT NULL AND task_id = ?';
    this.database.run(sql, task);
  }

  private select(where: string, ...values: (string | number)[]): Conversation[] {
    return this.database.all<Row>(`${SELECT} ${where}`, ...values).map((row) => ({
      ...row,
      actor: fromJson(row.actor) as Actor,
      setting: fromJson(row.setting) as Setting,
      usage: fromJson(row.usage) as Usage | null,
    }));
  }

  /** An open chat changes what may be done with its task. */
  private announce(task: TaskId | null): void {
    if (task !== null) this.database.changed({ area: 'task', task });
  }
}
