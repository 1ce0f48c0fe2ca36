import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import { Masker } from '../../shared/masker';
import type { Payer } from '../../shared/payer';
import {
  type Effort,
  READING_KINDS,
  type TurnKind,
  type TurnOutcome,
  type Usage,
} from '../../shared/turn';
import { type Database, fromJson, PAGE_CHARACTERS, toJson } from './database';

export interface NewTurn {
  task: TaskId;
  number: number;
  kind: TurnKind;
  agent: string;
  model: string | null;
  effort: Effort | null;
  promptVersion: number;
  commitBefore: CommitId;
  payer: Payer;
}

export interface TurnEnd {
  outcome: TurnOutcome;
  cause: string | null;
  commitAfter: CommitId | null;
  usage: Usage | null;
  /** The model that answered, when that is known. */
  model: string | null;
  reply: string;
}

export interface Turn extends NewTurn {
  outcome: TurnOutcome | null;
  cause: string | null;
  commitAfter: CommitId | null;
  usage: Usage | null;
}

export interface TimedTurn extends Turn {
  startedAt: number;
  endedAt: number | null;
}

/** A turn's prompt or its reply, with the turn's own fields. */
export interface Entry extends Turn {
  id: number;
  role: 'human' | 'agent';
  actor: Actor;
  content: string;
  at: number;
}

type TurnRow = Omit<Turn, 'usage'> & { usage: string | null };
type EntryRow = Omit<Entry, 'usage' | 'actor'> & { usage: string | null; actor: string };

const COLUMNS = `task_id AS task, number, kind, agent, model, effort,
  prompt_version AS promptVersion, commit_before AS commitBefore, commit_after AS commitAfter,
  usage, outcome, cause, payer`;
/** Asks, reviews, syncs and a person's commits say nothing of how far the agent has got. */
const WRITES = `kind NOT IN (${[...READING_KINDS, 'sync', 'manual'].map((kind) => `'${kind}'`).join()})`;
/** A pairing may commit, but it is not given what is due to the agent, and so answers none of it. */
const WORKS = `${WRITES} AND kind != 'pair'`;
const SELECT_ENTRIES = `SELECT ${COLUMNS}, id, role, actor, content, created_at AS at
  FROM turn_entries JOIN turns USING (task_id, number) WHERE task_id = ?`;

export class TurnTable {
  private maskerOf: (task: TaskId) => Masker = () => Masker.NONE;

  constructor(private readonly database: Database) {}

  /** From now on no entry holds a variable's value, whoever records it. */
  maskWith(maskerOf: (task: TaskId) => Masker): void {
    this.maskerOf = maskerOf;
  }

  begin(turn: NewTurn, prompt: { actor: Actor; content: string; at?: number }): void {
    const { at = Date.now() } = prompt;
    this.database.transaction(() => {
      this.database.run(
        `INSERT INTO turns (task_id, number, kind, agent, model, effort, prompt_version,
           commit_before, started_at, payer) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[turn.task, turn.number, turn.kind, turn.agent, turn.model, turn.effort],
        ...[turn.promptVersion, turn.commitBefore, at, turn.payer],
      );
      this.addEntry(turn, 'human', prompt.actor, prompt.content, at);
    });
  }

  end(turn: NewTurn, end: TurnEnd): void {
    this.database.transaction(() => {
      this.database.run(
        `UPDATE turns SET outcome = ?, cause = ?, commit_after = ?, usage = ?,
           model = coalesce(?, model), ended_at = ? WHERE task_id = ? AND number = ?`,
        ...[end.outcome, end.cause, end.commitAfter, toJson(end.usage), end.model, Date.now()],
        ...[turn.task, turn.number],
      );
      this.addEntry(turn, 'agent', { kind: 'agent', name: turn.agent }, end.reply);
    });
  }

  /** A person's commits: a turn that is over as it begins, with no agent and no reply. */
  addManual(
    turn: Pick<Turn, 'task' | 'number' | 'promptVersion' | 'commitBefore' | 'commitAfter'>,
    account: { actor: Actor; content: string },
  ): void {
    this.database.transaction(() => {
      const nobody = { agent: '', model: null, effort: null, payer: null };
      this.begin({ ...turn, kind: 'manual', ...nobody }, account);
      this.database.run(
        `UPDATE turns SET outcome = 'completed', commit_after = ?, ended_at = started_at
         WHERE task_id = ? AND number = ?`,
        ...[turn.commitAfter, turn.task, turn.number],
      );
    });
  }

  /** The manual turns since the last turn whose prompt told of such turns, oldest first. */
  untoldManual(task: TaskId): Entry[] {
    const sql = `${SELECT_ENTRIES} AND kind = 'manual' AND number > (
      SELECT coalesce(max(number), 0) FROM turns
      WHERE task_id = ? AND kind IN ('work', 'nudge', 'revise')) ORDER BY id`;
    return this.database.all<EntryRow>(sql, task, task).map(toEntry);
  }

  /** The turns that follow turn `number`, in order. */
  after(task: TaskId, number: number): Turn[] {
    const sql = `SELECT ${COLUMNS} FROM turns WHERE task_id = ? AND number > ? ORDER BY number`;
    return this.database.all<TurnRow>(sql, task, number).map(toTurn);
  }

  /** The turns that an agent ran by itself, as against a person's own and their conversations. */
  unattended(task: TaskId): TimedTurn[] {
    const rows = this.database.all<TurnRow & Pick<TimedTurn, 'startedAt' | 'endedAt'>>(
      `SELECT ${COLUMNS}, started_at AS startedAt, ended_at AS endedAt FROM turns
       WHERE task_id = ? AND kind NOT IN ('manual', 'ask', 'pair', 'chat') ORDER BY number`,
      task,
    );
    return rows.map((row) => ({ ...row, ...toTurn(row) }));
  }

  /** The start of what the agent last said at the end of a work turn. */
  lastWorkReply(task: TaskId, characters: number): string | null {
    const sql = `SELECT substr(content, 1, ?) AS reply FROM turn_entries
      JOIN turns USING (task_id, number)
      WHERE task_id = ? AND role = 'agent' AND kind = 'work' ORDER BY id DESC LIMIT 1`;
    return this.database.get<{ reply: string }>(sql, characters, task)?.reply ?? null;
  }

  find(task: TaskId, number: number): Turn | null {
    const sql = `SELECT ${COLUMNS} FROM turns WHERE task_id = ? AND number = ?`;
    const row = this.database.get<TurnRow>(sql, task, number);
    return row === undefined ? null : toTurn(row);
  }

  /** The last turn that worked on the goal; with an outcome, the last that ended so. */
  lastWriting(task: TaskId, outcome: TurnOutcome | null = null): Turn | null {
    const row = this.database.get<TurnRow>(
      `SELECT ${COLUMNS} FROM turns WHERE task_id = ? AND ${WORKS} AND (? IS NULL OR outcome = ?)
       ORDER BY number DESC LIMIT 1`,
      ...[task, outcome, outcome],
    );
    return row === undefined ? null : toTurn(row);
  }

  /** When the last turn that had an agent ended. */
  lastAgentEnd(task: TaskId): number | null {
    const sql = `SELECT ended_at AS at FROM turns
      WHERE task_id = ? AND kind != 'manual' AND outcome IS NOT NULL ORDER BY number DESC LIMIT 1`;
    return this.database.get<{ at: number | null }>(sql, task)?.at ?? null;
  }

  /** Where each turn that committed anything left the branch. */
  headsMade(task: TaskId): CommitId[] {
    const sql = `SELECT commit_after AS head FROM turns
      WHERE task_id = ? AND commit_after != commit_before AND ${WRITES}`;
    return this.database.all<{ head: CommitId }>(sql, task).map(({ head }) => head);
  }

  /** Turns that have begun and have no end on record. */
  unfinished(): Turn[] {
    const sql = `SELECT ${COLUMNS} FROM turns WHERE outcome IS NULL`;
    return this.database.all<TurnRow>(sql).map(toTurn);
  }

  page(task: TaskId, afterEntry: number): { items: Entry[]; more: boolean } {
    const { rows, more } = this.database.upTo<EntryRow>(
      PAGE_CHARACTERS,
      (row) => row.content,
      `${SELECT_ENTRIES} AND id > ? ORDER BY id`,
      task,
      afterEntry,
    );
    return { items: rows.map(toEntry), more };
  }

  /** The newest entries that fit, oldest first, with each text cut to `perEntry` characters. */
  recent(task: TaskId, limits: { total: number; perEntry: number }): Entry[] {
    const cut = (row: EntryRow): string =>
      row.content.length > limits.perEntry
        ? `${row.content.slice(0, limits.perEntry)}\n[cut]`
        : row.content;
    const sql = `${SELECT_ENTRIES} ORDER BY id DESC`;
    const { rows } = this.database.upTo<EntryRow>(limits.total, cut, sql, task);
    return rows.reverse().map((row) => toEntry({ ...row, content: cut(row) }));
  }

  /** What has been requested since the last writing turn that ran to its end. */
  unanswered(task: TaskId): Entry[] {
    const rows = this.database.all<EntryRow>(
      `${SELECT_ENTRIES} AND role = 'human' AND ${WORKS} AND number > ? ORDER BY id`,
      task,
      this.lastWriting(task, 'completed')?.number ?? 0,
    );
    return rows.map(toEntry);
  }

  private addEntry(
    turn: NewTurn,
    role: Entry['role'],
    actor: Actor,
    content: string,
    at = Date.now(),
  ): void {
    this.database.run(
      `INSERT INTO turn_entries (task_id, number, role, actor, content, created_at)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[turn.task, turn.number, role, toJson(actor)],
      ...[this.maskerOf(turn.task).text(content), at],
    );
    this.database.changed({ area: 'turn', task: turn.task });
  }
}

function toTurn(row: TurnRow): Turn {
  return { ...row, usage: fromJson(row.usage) as Usage | null };
}

function toEntry(row: EntryRow): Entry {
  return { ...row, ...toTurn(row), actor: fromJson(row.actor) as Actor };
}
