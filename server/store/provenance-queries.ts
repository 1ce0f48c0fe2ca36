import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import { READING_KINDS } from '../../shared/turn';
import { type Database, type Stored, withActor } from './database';

/** A turn that moved its task's branch. */
export interface TurnRange {
  task: TaskId;
  number: number;
  before: CommitId;
  after: CommitId;
}

export interface Said {
  text: string;
  actor: Actor;
  at: number;
}

const READING = READING_KINDS.map((kind) => `'${kind}'`).join();

/** From a commit to the records of what made it, and to the start of what was said there. */
export class ProvenanceQueries {
  constructor(private readonly database: Database) {}

  /** The id of the accept that landed as this commit. */
  acceptOf(squash: CommitId): number | null {
    const sql = `SELECT id FROM accepts WHERE squash = ? AND state = 'landed'
      UNION ALL SELECT accept_id FROM rebased_commits WHERE commit_id = ? ORDER BY id`;
    return this.database.get<{ id: number }>(sql, squash, squash)?.id ?? null;
  }

  /** The id of the accept that this task was made to take back. */
  revertedBy(task: TaskId): number | null {
    const sql = 'SELECT accept_id AS id FROM reverts WHERE task_id = ?';
    return this.database.get<{ id: number }>(sql, task)?.id ?? null;
  }

  /** When the project's first task was made. */
  beginning(): number | null {
    const sql = 'SELECT created_at AS at FROM tasks ORDER BY seq LIMIT 1';
    return this.database.get<{ at: number }>(sql)?.at ?? null;
  }

  /** The turns that left a branch at one of these commits, oldest first. */
  turnsEndingAt(commits: readonly CommitId[]): TurnRange[] {
    return this.database.all(
      `SELECT task_id AS task, number, commit_before AS before, commit_after AS after FROM turns
       WHERE commit_after != commit_before AND commit_after IN (SELECT value FROM json_each(?))
         AND kind NOT IN (${READING})
       ORDER BY started_at`,
      JSON.stringify(commits),
    );
  }

  /** A turn's prompt or its reply. */
  entry(task: TaskId, number: number, role: 'human' | 'agent', characters: number): Said | null {
    const row = this.database.get<Stored<Said>>(
      `SELECT substr(content, 1, ?) AS text, actor, created_at AS at FROM turn_entries
       WHERE task_id = ? AND number = ? AND role = ?`,
      ...[characters, task, number, role],
    );
    return row === undefined ? null : withActor(row);
  }

  /** Without a version, the latest. */
  prompt(task: TaskId, version: number | null, characters: number): string {
    const sql = `SELECT substr(prompt, 1, ?) AS text FROM prompt_versions
      WHERE task_id = ? AND version = coalesce(?, version) ORDER BY version DESC LIMIT 1`;
    return this.database.get<{ text: string }>(sql, characters, task, version)?.text ?? '';
  }

  /** What was said when the task was last rejected or closed. */
  endReason(task: TaskId, characters: number): string | null {
    const sql = `SELECT substr(reason, 1, ?) AS text FROM status_history
      WHERE task_id = ? AND to_status = 'abandoned' ORDER BY id DESC LIMIT 1`;
    return this.database.get<{ text: string | null }>(sql, characters, task)?.text ?? null;
  }
}
