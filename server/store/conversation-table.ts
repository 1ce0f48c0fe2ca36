import type { Actor } from '../../shared/call';
import type { CommitId, MemberId, TaskId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import type { Effort, Usage } from '../../shared/turn';
import type { Utterance } from '../agents/interactive';
import { type Database, fromJson, PAGE_CHARACTERS, toJson } from './database';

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
  /** Set when it ran in a member's own environment, whose home has what was said. */
  isInMemberHome?: boolean;
  /** Null without a task. */
  commitBefore: CommitId | null;
  /**
   * What a builder's held at `since`, and how many of those messages its session lacks. Absent
   * until its agent has been launched.
   */
  earlier?: { messages: number; untold: number; usage: Usage | null };
  /** The session on the person's machine from which a builder's began. */
  origin?: string | null;
}

export interface NewConversation {
  task: TaskId | null;
  /** A chat always has a task, and a builder's or an imported one never has. */
  kind: 'pair' | 'chat' | 'builder' | 'imported';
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
  /** When lazy last stored something new of it. */
  grewAt: number | null;
  /** When the last thing was said. */
  saidAt: number | null;
  messageCount: number;
  /** Whether its earliest messages are left out. */
  isCut: boolean;
}

/** All that has been said so far in one that has no task. */
export interface Said {
  title: string | null;
  messages: Utterance[];
  usage: Usage | null;
  isCut?: boolean;
  /** When the last of it was said, if not just now. */
  at?: number;
}

export type StoredMessage = Utterance & { position: number };

type Row = Omit<Conversation, 'actor' | 'setting' | 'usage' | 'isCut'> &
  Record<'actor' | 'setting' | 'usage', string | null> & { isCut: number };

const SELECT = `SELECT id, task_id AS task, kind, actor, setting, title, usage, turn, untold,
  started_at AS startedAt, ended_at AS endedAt, grew_at AS grewAt, said_at AS saidAt,
  is_cut AS isCut, (SELECT coalesce(max(position) + 1, 0) FROM conversation_messages
    WHERE conversation_id = conversations.id) AS messageCount FROM conversations`;

const SELECT_MESSAGES = `SELECT position, role, text FROM conversation_messages
  WHERE conversation_id = ? AND position >= ? ORDER BY position`;

export class ConversationTable {
  private lastTaken = 0;

  constructor(private readonly database: Database) {}

  /** A restored store would hand out again the numbers that it forgot, and their homes with them. */
  numberAbove(lastTaken: number): void {
    this.lastTaken = lastTaken;
  }

  open(conversation: NewConversation, startedAt = Date.now()): Conversation {
    const { task, kind, actor, setting } = conversation;
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO conversations (id, task_id, kind, actor, setting, started_at)
       VALUES (max(?, (SELECT coalesce(max(id), 0) FROM conversations)) + 1, ?, ?, ?, ?, ?)`,
      ...[this.lastTaken, task, kind, toJson(actor), toJson(setting), startedAt],
    );
    this.announce(task);
    const unknown = { title: null, usage: null, turn: null, untold: null, endedAt: null };
    const silent = { grewAt: null, saidAt: null, messageCount: 0, isCut: false };
    return { ...conversation, ...unknown, ...silent, id: Number(lastInsertRowid), startedAt };
  }

  close({ id, task }: Conversation, { turn, untold }: Pick<Conversation, 'turn' | 'untold'>): void {
    const sql = 'UPDATE conversations SET turn = ?, untold = ?, ended_at = ? WHERE id = ?';
    this.database.run(sql, turn, untold, Date.now(), id);
    this.announce(task);
  }

  /** Stores what has been said in one that has no task, and ends it. */
  keep(id: number, title: string | null, messages: Utterance[], usage: Usage | null): void {
    this.database.transaction(() => {
      this.capture(id, { title, messages, usage });
      this.end(id);
    });
  }

  /**
   * Replaces what an earlier call stored, and leaves the conversation open if it is. Only messages
   * that differ are written, since each is indexed. Says whether any did.
   */
  capture(id: number, { title, messages, usage, isCut = false, at }: Said): boolean {
    return this.database.transaction(() => {
      this.database.run(
        'UPDATE conversations SET title = ?, usage = ?, is_cut = ? WHERE id = ?',
        ...[title, toJson(usage), Number(isCut), id],
      );
      if (this.replaceMessages(id, messages) === 0) return false;
      // Later than every other, so that a reader's mark tells exactly what they have seen.
      const grewAt = Math.max(Date.now(), (this.lastGrowth() ?? 0) + 1);
      const sql = 'UPDATE conversations SET grew_at = ?, said_at = ? WHERE id = ?';
      this.database.run(sql, grewAt, at ?? grewAt, id);
      this.announce(null);
      return true;
    });
  }

  /** Ends one that has no task, with whatever was last captured. */
  end(id: number): void {
    this.database.run('UPDATE conversations SET ended_at = ? WHERE id = ?', Date.now(), id);
    this.announce(null);
  }

  /**
   * Takes out all that was said in one that has no task. The row stays, as that of one in which
   * nothing was said, because the audit trail and people's links name its number.
   */
  erase({ id, setting }: Conversation): void {
    this.database.transaction(() => {
      this.capture(id, { title: null, messages: [], usage: null });
      const unlinked: Setting = { ...setting, session: null, origin: null, host: null };
      this.database.run('UPDATE conversations SET setting = ? WHERE id = ?', toJson(unlinked), id);
    });
  }

  /** Opens one again for a resume, with its messages. Also changes the setting of an open one. */
  reopen(id: number, setting: Setting, kind: Conversation['kind'] = 'builder'): void {
    const sql = 'UPDATE conversations SET ended_at = NULL, setting = ?, kind = ? WHERE id = ?';
    this.database.run(sql, toJson(setting), kind, id);
    this.announce(null);
  }

  find(id: number): Conversation | null {
    return this.select('WHERE id = ?', id)[0] ?? null;
  }

  /** The one without a task that is of this session of an agent. */
  ofSession(session: string): Conversation | null {
    const by = (key: 'session' | 'origin'): Conversation | undefined => {
      const where = `WHERE task_id IS NULL AND setting ->> '${key}' = ? ORDER BY id DESC LIMIT 1`;
      return this.select(where, session)[0];
    };
    return by('session') ?? by('origin') ?? null;
  }

  /** The builder's in which something was said last: a member's, or else the server's. */
  latestBuilder(member?: MemberId): Conversation | null {
    const where = "WHERE title IS NOT NULL AND kind = 'builder' AND actor ->> 'member' IS ?";
    return (
      this.select(`${where} ORDER BY said_at DESC, id DESC LIMIT 1`, member ?? null)[0] ?? null
    );
  }

  messagesOf(id: number): Utterance[] {
    const rows = this.database.all<StoredMessage>(SELECT_MESSAGES, id, 0);
    return rows.map(({ role, text }) => ({ role, text }));
  }

  /** The messages from a position on that fit in `characters`, and always at least one. */
  messagesFrom(
    id: number,
    position: number,
    characters = PAGE_CHARACTERS,
  ): { rows: StoredMessage[]; more: boolean } {
    const textOf = ({ text }: StoredMessage): string => text;
    return this.database.upTo(characters, textOf, SELECT_MESSAGES, id, position);
  }

  /** Those without a task in which something was said, the last spoken in first. */
  kept(after: number | null, limit: number): Conversation[] {
    const order = 'ORDER BY said_at DESC, id DESC LIMIT ?';
    if (after === null) return this.select(`WHERE title IS NOT NULL ${order}`, limit);
    const earlier = '(said_at, id) < (SELECT said_at, id FROM conversations WHERE id = ?)';
    return this.select(`WHERE title IS NOT NULL AND ${earlier} ${order}`, after, limit);
  }

  countGrownAfter(time: number): number {
    const sql = 'SELECT count(*) AS count FROM conversations WHERE grew_at > ? AND title NOT NULL';
    return this.database.get<{ count: number }>(sql, time)?.count ?? 0;
  }

  lastGrowth(): number | null {
    const sql = 'SELECT max(grew_at) AS time FROM conversations WHERE grew_at IS NOT NULL';
    return this.database.get<{ time: number | null }>(sql)?.time ?? null;
  }

  openWithoutTask(kind: 'pair' | 'builder' = 'pair'): Conversation[] {
    return this.select('WHERE ended_at IS NULL AND task_id IS NULL AND kind = ?', kind);
  }

  untold(task: TaskId): Conversation[] {
    return this.select('WHERE untold IS NOT NULL AND task_id = ? ORDER BY id', task);
  }

  markTold(task: TaskId): void {
    const sql = 'UPDATE conversations SET untold = NULL WHERE untold IS NOT NULL AND task_id = ?';
    this.database.run(sql, task);
  }

  /** Counts the rows that it changed. */
  private replaceMessages(id: number, messages: Utterance[]): number {
    const stored = this.messagesOf(id);
    const firstNew = messages.findIndex(
      ({ role, text }, at) => stored[at]?.role !== role || stored[at].text !== text,
    );
    const same = firstNew === -1 ? messages.length : firstNew;
    const sql = 'DELETE FROM conversation_messages WHERE conversation_id = ? AND position >= ?';
    this.database.run(sql, id, same);
    // In one statement, since the search index writes a segment for each, at five times the cost.
    this.database.run(
      `INSERT INTO conversation_messages (conversation_id, position, role, text)
       SELECT ?, ? + key, value ->> 'role', value ->> 'text' FROM json_each(?)`,
      ...[id, same, JSON.stringify(messages.slice(same))],
    );
    return stored.length + messages.length - 2 * same;
  }

  private select(where: string, ...values: (string | number | null)[]): Conversation[] {
    return this.database.all<Row>(`${SELECT} ${where}`, ...values).map((row) => ({
      ...row,
      actor: fromJson(row.actor) as Actor,
      setting: fromJson(row.setting) as Setting,
      usage: fromJson(row.usage) as Usage | null,
      isCut: row.isCut === 1,
    }));
  }

  /** An open chat changes what may be done with its task. */
  private announce(task: TaskId | null): void {
    this.database.changed({ area: task === null ? 'conversation' : 'task', task });
  }
}

export function conversationNotFound(id: number): Refusal {
  return new Refusal('conversation_not_found', `There is no conversation ${id}.`, {
    next: 'Look its number up. A pairing or a chat on a task is among the turns of that task.',
    command: 'lazy conversations',
  });
}
