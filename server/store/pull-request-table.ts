import type { Ci, ForgeKind, MergeHold, RequestState } from '../../shared/forge';
import type { BranchName, CommitId, TaskId } from '../../shared/ids';
import type { Problem } from '../../shared/refusal';
import { type Database, fromJson, toJson } from './database';

export interface PullRequest extends PullRequestFields {
  id: number;
  task: TaskId;
  forge: ForgeKind;
  /** Its path on the forge, such as `owner/name`. */
  repository: string;
  number: number;
  url: string;
  /** The branch on the forge. For a linked request it is not the task's own. */
  branch: BranchName;
}

export interface PullRequestFields {
  state: RequestState;
  isDraft: boolean;
  base: BranchName;
  /** The tip of `branch` when the forge was last asked. */
  head: CommitId;
  /** The last tip of `branch` that lazy pushed or took in, so the only one that it may overwrite. */
  pushedHead: CommitId | null;
  ci: Ci | null;
  hold: MergeHold | null;
  problem: Problem | null;
  retryAt: number | null;
}

export type NewPullRequest = Omit<PullRequest, 'id' | 'ci' | 'hold' | 'problem' | 'retryAt'>;

/** A row as JSON, so that a task's row can carry its request. */
export const PULL_REQUEST_JSON = `json_object('id', request.id, 'task', request.task_id,
  'forge', request.forge, 'repository', request.repository, 'number', request.number,
  'url', request.url, 'state', request.state,
  'isDraft', json(iif(request.is_draft, 'true', 'false')), 'branch', request.branch,
  'base', request.base, 'head', request.head, 'pushedHead', request.pushed_head,
  'ci', json(request.ci), 'hold', json(request.hold), 'problem', json(request.problem),
  'retryAt', request.retry_at)`;

const SELECT = `SELECT ${PULL_REQUEST_JSON} AS json FROM pull_requests AS request`;

export class PullRequestTable {
  constructor(private readonly database: Database) {}

  insert(request: NewPullRequest): PullRequest {
    const { task, forge, repository, number, url, state, isDraft, branch, base, head } = request;
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO pull_requests (task_id, forge, repository, number, url, state, is_draft, branch,
         base, head, pushed_head, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[task, forge, repository, number, url, state, Number(isDraft), branch, base, head],
      ...[request.pushedHead, Date.now()],
    );
    this.database.changed({ area: 'task', task });
    return this.get(Number(lastInsertRowid));
  }

  get(id: number): PullRequest {
    const [request] = this.where('id = ?', id);
    if (request === undefined) throw new Error(`The store has no pull request ${id}.`);
    return request;
  }

  /** Records that the repository runs CI on this request, so a head without checks is only early. */
  noteChecks(id: number): void {
    if (this.hasHadChecks(id)) return;
    this.database.run('UPDATE pull_requests SET has_had_checks = 1 WHERE id = ?', id);
  }

  hasHadChecks(id: number): boolean {
    const sql = 'SELECT 1 FROM pull_requests WHERE id = ? AND has_had_checks';
    return this.database.get(sql, id) !== undefined;
  }

  /** Oldest first. */
  open(): PullRequest[] {
    return this.where(`state = 'open' ORDER BY id`);
  }

  /** Writes and announces nothing when nothing differs, as after most looks at the forge. */
  update(id: number, fields: Partial<PullRequestFields>): PullRequest {
    const before = this.get(id);
    const after = { ...before, ...fields };
    if (fields.hold === undefined && isHoldStale(before, after)) after.hold = null;
    // The checks of an earlier head say nothing about this one.
    if (after.ci?.head !== after.head) after.ci = null;
    if (JSON.stringify(after) === JSON.stringify(before)) return before;
    this.database.run(
      `UPDATE pull_requests SET state = ?, is_draft = ?, base = ?, head = ?, pushed_head = ?,
         ci = ?, hold = ?, problem = ?, retry_at = ? WHERE id = ?`,
      ...[after.state, Number(after.isDraft), after.base, after.head, after.pushedHead],
      ...[toJson(after.ci), toJson(after.hold), toJson(after.problem), after.retryAt, id],
    );
    this.database.changed({ area: 'task', task: after.task });
    return after;
  }

  private where(condition: string, ...values: number[]): PullRequest[] {
    const rows = this.database.all<{ json: string }>(`${SELECT} WHERE ${condition}`, ...values);
    return rows.map(({ json }) => fromJson(json) as PullRequest);
  }
}

/** A hold is what the forge said of the request as it then was. */
function isHoldStale(before: PullRequest, after: PullRequest): boolean {
  if ((['state', 'head', 'base'] as const).some((key) => before[key] !== after[key])) return true;
  if (before.hold?.kind === 'draft') return before.isDraft && !after.isDraft;
  const hasNewChecks = JSON.stringify(before.ci) !== JSON.stringify(after.ci);
  return before.hold?.kind === 'checks' && hasNewChecks && after.ci?.state === 'passed';
}
