import type { BranchName, CommitId, TaskId } from '../../shared/ids';
import type { TurnKind } from '../../shared/turn';
import type { CommitText } from '../git/commit-texts';
import type { Database } from './database';

/** A turn that has ended, and whose commits are not in the store yet. */
export interface UnreadTurn {
  id: number;
  task: TaskId;
  turn: number;
  kind: TurnKind;
  from: CommitId;
  to: CommitId;
  base: CommitId | null;
  target: BranchName;
}

/** The commits that turns made. A trigger notes each turn that may have made some. */
export class TaskCommitTable {
  constructor(private readonly database: Database) {}

  /** Newest first. A turn that was cut short left the branch where the next one found it. */
  unread(limit: number): UnreadTurn[] {
    return this.database.all(
      `SELECT u.id, u.task_id AS task, u.turn, kind, commit_before AS "from", base, target,
         coalesce(commit_after, (SELECT later.commit_before FROM turns AS later
           WHERE later.task_id = u.task_id AND later.number = u.turn + 1), head, commit_before) AS "to"
       FROM unread_turns AS u
       CROSS JOIN turns ON turns.task_id = u.task_id AND turns.number = u.turn
       CROSS JOIN tasks ON tasks.id = u.task_id
       ORDER BY u.id DESC LIMIT ?`,
      limit,
    );
  }

  /** A subtask's squash lands on this task's branch, but is found as the subtask's accept. */
  record({ id, task, turn }: UnreadTurn, commits: readonly CommitText[]): void {
    this.database.transaction(() => {
      for (const commit of commits) {
        this.database.run(
          `INSERT INTO task_commits (task_id, turn, commit_id, message, created_at)
           SELECT ?, ?, ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM accepts WHERE squash = ? AND task_id IN
             (SELECT id FROM tasks WHERE parent = (SELECT code FROM tasks WHERE id = ?)))
           ON CONFLICT DO UPDATE SET turn = min(turn, excluded.turn)`,
          ...[task, turn, commit.id, commit.message, commit.at, commit.id, task],
        );
      }
      this.database.run('DELETE FROM unread_turns WHERE id = ?', id);
    });
  }
}
