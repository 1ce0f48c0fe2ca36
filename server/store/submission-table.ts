import type { BranchName, CommitId, TaskId } from '../../shared/ids';
import type { Database } from './database';

/** What lazy has sent to the forge for a task, or is about to. */
export interface Submission {
  /** A title that someone gave, kept until a request has it. */
  title: string | null;
  /** Stored before a push, so that lazy knows its own commit on the forge after a crash. */
  sentHead: CommitId | null;
  /** The branch that lazy last aimed the request at. */
  target: BranchName | null;
  /** Of the section that lazy last wrote in the description. */
  sectionHash: string | null;
  /** The two heads for which lazy last tried to take other people's commits in. */
  lastIntake: string | null;
}

const NOTHING: Submission = {
  title: null,
  sentHead: null,
  target: null,
  sectionHash: null,
  lastIntake: null,
};

export class SubmissionTable {
  constructor(private readonly database: Database) {}

  get(task: TaskId): Submission {
    const sql = `SELECT title, sent_head AS sentHead, target, section_hash AS sectionHash,
      last_intake AS lastIntake FROM submissions WHERE task_id = ?`;
    return this.database.get<Submission>(sql, task) ?? NOTHING;
  }

  update(task: TaskId, fields: Partial<Submission>): void {
    const { title, sentHead, target, sectionHash, lastIntake } = { ...this.get(task), ...fields };
    this.database.run(
      'INSERT OR REPLACE INTO submissions VALUES (?, ?, ?, ?, ?, ?)',
      ...[task, title, sentHead, target, sectionHash, lastIntake],
    );
  }
}
