import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { type Database, PAGE_CHARACTERS, type Stored, toJson, withActor } from './database';

export interface PromptVersion {
  version: number;
  goal: string;
  prompt: string;
  actor: Actor;
  at: number;
}

const SELECT = `SELECT version, goal, prompt, actor, created_at AS at
  FROM prompt_versions WHERE task_id = ?`;

export class PromptTable {
  constructor(private readonly database: Database) {}

  add(task: TaskId, text: { goal: string; prompt: string }, actor: Actor): void {
    this.database.run(
      `INSERT INTO prompt_versions (task_id, version, goal, prompt, actor, created_at)
       SELECT ?, coalesce(max(version), 0) + 1, ?, ?, ?, ? FROM prompt_versions WHERE task_id = ?`,
      ...[task, text.goal, text.prompt, toJson(actor), Date.now(), task],
    );
    this.database.changed({ area: 'task', task });
  }

  latest(task: TaskId): PromptVersion {
    const sql = `${SELECT} ORDER BY version DESC LIMIT 1`;
    const row = this.database.get<Stored<PromptVersion>>(sql, task);
    if (row === undefined) throw new Error(`The store has no prompt for task ${task}.`);
    return withActor(row);
  }

  page(task: TaskId, afterVersion: number): { items: PromptVersion[]; more: boolean } {
    const { rows, more } = this.database.upTo<Stored<PromptVersion>>(
      PAGE_CHARACTERS,
      (row) => row.prompt,
      `${SELECT} AND version > ? ORDER BY version`,
      task,
      afterVersion,
    );
    return { items: rows.map(withActor<PromptVersion>), more };
  }
}
