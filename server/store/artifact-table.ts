import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { type Database, fromJson, toJson } from './database';

export interface NewArtifact {
  task: TaskId;
  name: string;
  size: number;
  mediaType: string;
  sha256: string;
  isAttachment: boolean;
  actor: Actor;
}

export interface Artifact extends NewArtifact {
  id: number;
  deliveredInTurn: number | null;
  at: number;
}

type Row = Omit<Artifact, 'isAttachment' | 'actor'> & { isAttachment: number; actor: string };

/** What is known of each artifact. None is ever changed, so a report can rely on its screenshots. */
export class ArtifactTable {
  constructor(private readonly database: Database) {}

  add(artifact: NewArtifact): Artifact {
    const { task, name, size, mediaType, sha256, isAttachment, actor } = artifact;
    const at = Date.now();
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO artifacts (task_id, name, size, media_type, sha256, is_attachment, actor,
         created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[task, name, size, mediaType, sha256, Number(isAttachment), toJson(actor), at],
    );
    this.database.changed({ area: 'artifact', task });
    return { ...artifact, id: Number(lastInsertRowid), deliveredInTurn: null, at };
  }

  /** Oldest first. */
  ofTask(task: TaskId): Artifact[] {
    const rows = this.database.all<Row>(
      `SELECT id, task_id AS task, name, size, media_type AS mediaType, sha256, actor,
         is_attachment AS isAttachment, delivered_in_turn AS deliveredInTurn, created_at AS at
       FROM artifacts WHERE task_id = ? ORDER BY id`,
      task,
    );
    return rows.map((row) => ({
      ...row,
      isAttachment: row.isAttachment === 1,
      actor: fromJson(row.actor) as Actor,
    }));
  }

  /** The attachments that the agent has not been given. */
  waiting(task: TaskId): Artifact[] {
    return this.ofTask(task).filter((one) => one.isAttachment && one.deliveredInTurn === null);
  }

  markDelivered({ id, task }: Artifact, turn: number): void {
    this.database.run('UPDATE artifacts SET delivered_in_turn = ? WHERE id = ?', turn, id);
    this.database.changed({ area: 'artifact', task });
  }
}
