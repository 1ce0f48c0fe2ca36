import type { AttemptPlace } from '../../shared/attempt';
import type { Actor } from '../../shared/call';
import type { ClusterProgress } from '../../shared/cluster';
import type { BranchName, CommitId, TaskId } from '../../shared/ids';
import type { Problem } from '../../shared/refusal';
import type { Holder } from '../../shared/task-actions';
import type { Origin } from '../../shared/task-origin';
import { canBecome, ENDED, OPEN, type TaskStatus, type Waiting } from '../../shared/task-status';
import type { TaskType } from '../../shared/task-type';
import type { Effort, ReviewMode } from '../../shared/turn';
import { type Database, fromJson, type Stored, toJson, withActor } from './database';
import { PULL_REQUEST_JSON, type PullRequest } from './pull-request-table';

export interface Task extends TaskFields {
  /** The order of creation. */
  seq: number;
  id: TaskId;
  code: string;
  status: TaskStatus;
  /** The code of the task whose branch is this one's target. */
  parent: string | null;
  branch: BranchName;
  target: BranchName;
  origin: Origin | null;
  attempt: AttemptPlace | null;
  /** Its latest, open or not. */
  pullRequest: PullRequest | null;
  /** In alphabetical order. */
  tags: string[];
  /** A chat holds the task, and leaves its status as it is. */
  isChatting: boolean;
  /** So does a member's own environment. */
  heldBy: Holder | null;
  /** Null unless it is a cluster. */
  cluster: ClusterProgress | null;
  /** It is not deferred, and its parent is a cluster that will go on by itself. */
  withCluster: boolean;
  /** It has been set going since its parent's agent last heard how it stands. */
  isUnreported: boolean;
  createdAt: number;
  updatedAt: number;
}

/** What may change without a change of status. */
export interface TaskFields {
  goal: string;
  type: TaskType;
  /** The last commit of the target that the branch contains. Null until the task starts. */
  base: CommitId | null;
  baseSource: 'local' | 'remote' | null;
  head: CommitId | null;
  /**
   * The last head that lazy or a turn accounts for, so a branch that is elsewhere was moved by hand.
   * It follows `head` unless it is given too. Null after a turn whose end nobody saw.
   */
  recordedHead: CommitId | null;
  /** Where its branch began, if that commit held work already, as a linked branch does. */
  seedHead: CommitId | null;
  /** How many commits of its target it lacks. Null until that has been counted. */
  behind: number | null;
  agent: string | null;
  model: string | null;
  effort: Effort | null;
  /** Null follows `review.mode`. */
  reviewMode: ReviewMode | null;
  /** Protected files that await a decision. */
  undecidedFiles: number;
  turnCount: number;
  /** The agent's own session, and the profile that it belongs to. */
  session: { id: string; agent: string } | null;
  setupFingerprint: string | null;
  waiting: Waiting | null;
  /** The code of the task whose landing starts this one. */
  afterTask: string | null;
  problem: Problem | null;
  progress: string | null;
  finalNote: string | null;
  stopReason: string | null;
  /** Set while it is set aside. */
  deferral: { reason: string; actor: Actor } | null;
  /** Since a person last acted: the turns that agents began, and its cluster's fix rounds among them. */
  agentTurns: number;
  fixRounds: number;
}

export type NewTask = Pick<
  Task,
  'id' | 'code' | 'goal' | 'type' | 'branch' | 'target' | 'agent' | 'model' | 'effort'
> &
  Partial<Pick<Task, 'parent' | 'reviewMode' | 'origin'>>;

export interface StatusChange {
  from: TaskStatus | null;
  to: TaskStatus;
  reason: string | null;
  actor: Actor;
  at: number;
}

type TextColumn =
  | 'session'
  | 'waiting'
  | 'problem'
  | 'origin'
  | 'attempt'
  | 'tags'
  | 'cluster'
  | 'deferral'
  | 'heldBy'
  | 'pullRequest';
type FlagColumn = 'isChatting' | 'withCluster' | 'isUnreported';
type Row = Omit<Task, TextColumn | FlagColumn> &
  Record<TextColumn, string | null> &
  Record<FlagColumn, number>;

/** `isActive`, for the row named `other`. */
const IS_ACTIVE = `(other.status IN ('working', 'pairing', 'merging', 'zombie')
  OR (other.status = 'interrupted' AND other.waiting IS NOT NULL))`;

/** `isOverOwnBudget`, for the same. */
const IS_OVER_OWN_BUDGET = `(other.waiting ->> 'reason' IS 'budget'
  AND other.waiting ->> 'until' IS NULL)`;

/** Only a cluster pays for counting, and only a subtask for looking at its parent. */
const CLUSTER_COLUMNS = `CASE WHEN type = 'cluster' THEN (SELECT json_object(
      'accepted', count(*) FILTER (WHERE other.status = 'complete'),
      'expected', count(*) FILTER (WHERE other.status != 'abandoned' AND other.deferral IS NULL),
      'closed', count(*) FILTER (WHERE other.status = 'abandoned'),
      'running', json_group_array(other.code) FILTER (WHERE ${IS_ACTIVE} AND other.deferral IS NULL),
      'deferred', json_group_array(other.code) FILTER (WHERE other.deferral IS NOT NULL))
    FROM tasks AS other WHERE other.parent = tasks.code) END AS cluster,
  CASE WHEN parent IS NULL OR deferral IS NOT NULL THEN 0 ELSE EXISTS (SELECT 1 FROM tasks AS other
    WHERE other.code = tasks.parent AND other.type = 'cluster' AND ${IS_ACTIVE}
      AND other.status IN ('working', 'interrupted') AND NOT ${IS_OVER_OWN_BUDGET}) END AS withCluster,
  deferral, is_unreported AS isUnreported, agent_turns AS agentTurns, fix_rounds AS fixRounds`;

const SELECT = `SELECT seq, id, code, goal, type, status, parent, branch, target, base,
  review_mode AS reviewMode, undecided_files AS undecidedFiles,
  base_source AS baseSource, head, behind, agent, model, effort, turn_count AS turnCount, session,
  setup_fingerprint AS setupFingerprint, waiting, problem, progress, final_note AS finalNote,
  origin, seed_head AS seedHead, recorded_head AS recordedHead, after_task AS afterTask,
  (SELECT group_concat(tag) FROM tags WHERE task_id = tasks.id) AS tags,
  (SELECT json_object('of', name, 'number', number, 'winner', winner,
      'count', (SELECT max(number) FROM attempts WHERE contest_id = contests.id))
    FROM attempts JOIN contests ON contests.id = contest_id
    WHERE task_id = tasks.id AND NOT has_left) AS attempt,
  EXISTS (SELECT 1 FROM conversations
    WHERE task_id = tasks.id AND ended_at IS NULL AND kind = 'chat') AS isChatting,
  (SELECT json_object('member', member_id, 'name', name) FROM member_sessions
    WHERE task_id = tasks.id AND is_open) AS heldBy,
  (SELECT ${PULL_REQUEST_JSON} FROM pull_requests AS request
    WHERE request.task_id = tasks.id ORDER BY request.id DESC LIMIT 1) AS pullRequest,
  ${CLUSTER_COLUMNS},
  stop_reason AS stopReason, created_at AS createdAt, updated_at AS updatedAt FROM tasks`;

export class TaskTable {
  constructor(private readonly database: Database) {}

  insert(task: NewTask, actor: Actor): Task {
    return this.database.transaction(() => {
      const now = Date.now();
      this.database.run(
        `INSERT INTO tasks (id, code, goal, type, status, branch, target, agent, model, effort,
           parent, review_mode, origin, created_at, updated_at)
         VALUES (?, ?, ?, ?, 'backlog', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[task.id, task.code, task.goal, task.type, task.branch, task.target],
        ...[
          task.agent,
          task.model,
          task.effort,
          task.parent ?? null,
          task.reviewMode ?? null,
          toJson(task.origin ?? null),
          now,
          now,
        ],
      );
      this.record(task.id, { from: null, to: 'backlog', reason: null, actor, at: now });
      return this.get(task.id);
    });
  }

  get(id: TaskId): Task {
    const row = this.database.get<Row>(`${SELECT} WHERE id = ?`, id);
    if (row === undefined) throw new Error(`The store has no task ${id}.`);
    return toTask(row);
  }

  withCode(code: string): Task | null {
    const row = this.database.get<Row>(`${SELECT} WHERE code = ?`, code);
    return row === undefined ? null : toTask(row);
  }

  withIdPrefix(prefix: string, limit: number): Task[] {
    const sql = `${SELECT} WHERE id >= ? AND id < ? ORDER BY id LIMIT ?`;
    return this.database.all<Row>(sql, prefix, `${prefix}\uffff`, limit).map(toTask);
  }

  /** In order of creation. Null statuses means every task. A task must have all of `tags`. */
  list(
    statuses: readonly TaskStatus[] | null,
    afterSeq = 0,
    limit = -1,
    tags: readonly string[] = [],
  ): Task[] {
    const filter = statuses === null ? '' : `status IN (${statuses.map(() => '?').join()}) AND`;
    const index = statuses === null ? '' : 'INDEXED BY tasks_by_status';
    const tagged = 'id IN (SELECT task_id FROM tags WHERE tag = ?) AND '.repeat(tags.length);
    const sql = `${SELECT} ${index} WHERE ${filter} ${tagged} seq > ? ORDER BY seq LIMIT ?`;
    return this.database.all<Row>(sql, ...(statuses ?? []), ...tags, afterSeq, limit).map(toTask);
  }

  /** The last to change comes first. The statuses are spelt out, as in the index. */
  ended(before: Pick<Task, 'updatedAt' | 'seq'>, limit: number): Task[] {
    const sql = `${SELECT} INDEXED BY tasks_ended WHERE status IN ('complete', 'abandoned')
      AND (updated_at, seq) < (?, ?) ORDER BY updated_at DESC, seq DESC LIMIT ?`;
    return this.database.all<Row>(sql, before.updatedAt, before.seq, limit).map(toTask);
  }

  /** Subtasks at any depth, in any status. */
  descendantCount(code: string): number {
    const sql = `WITH RECURSIVE below (code) AS (
        SELECT code FROM tasks WHERE parent = ?
        UNION SELECT tasks.code FROM tasks JOIN below ON tasks.parent = below.code
      ) SELECT count(*) AS count FROM below`;
    return this.database.get<{ count: number }>(sql, code)?.count ?? 0;
  }

  children(code: string, limit = -1): Task[] {
    const sql = `${SELECT} WHERE parent = ? ORDER BY seq LIMIT ?`;
    return this.database.all<Row>(sql, code, limit).map(toTask);
  }

  /** The newest comes first. */
  clusters(which: 'open' | 'ended', beforeSeq: number, limit: number): Task[] {
    const sql = `${SELECT} INDEXED BY tasks_clusters WHERE type = 'cluster' AND seq < ?
      AND status ${which === 'open' ? 'NOT' : ''} IN ('complete', 'abandoned')
      ORDER BY seq DESC LIMIT ?`;
    return this.database.all<Row>(sql, beforeSeq, limit).map(toTask);
  }

  /** No client shows this, so it is announced to none. */
  markReported(id: TaskId): void {
    this.database.run('UPDATE tasks SET is_unreported = 0 WHERE id = ?', id);
  }

  /** Of a task and all below it. Gives those that had anything counted. */
  resetTurnCounts(code: string): TaskId[] {
    const sql = `WITH RECURSIVE below (code) AS (
        SELECT ? UNION SELECT tasks.code FROM tasks JOIN below ON tasks.parent = below.code
      ) UPDATE tasks SET agent_turns = 0, fix_rounds = 0, auto_turns = 0
      WHERE code IN below AND agent_turns + auto_turns > 0 RETURNING id`;
    return this.database.all<{ id: TaskId }>(sql, code).map(({ id }) => id);
  }

  /** The reactions to its pull request, and the fixes meanwhile, since a person last acted. */
  autoTurns(id: TaskId): number {
    const sql = 'SELECT auto_turns AS count FROM tasks WHERE id = ?';
    return this.database.get<{ count: number }>(sql, id)?.count ?? 0;
  }

  countAutoTurn(id: TaskId): void {
    this.database.run('UPDATE tasks SET auto_turns = auto_turns + 1 WHERE id = ?', id);
  }

  /** The open tasks that have open subtasks, with how many, newest first. */
  openParents(limit: number): { code: string; goal: string; subtasks: number }[] {
    const open = OPEN.map((status) => `'${status}'`).join(', ');
    return this.database.all(
      `SELECT above.code, above.goal, count(*) AS subtasks
       FROM tasks AS below JOIN tasks AS above ON above.code = below.parent
       WHERE below.status IN (${open}) AND above.status IN (${open})
       GROUP BY above.seq ORDER BY above.seq DESC LIMIT ?`,
      limit,
    );
  }

  /** The tasks that start when this one lands. */
  dependents(code: string): Task[] {
    return this.database.all<Row>(`${SELECT} WHERE after_task = ? ORDER BY seq`, code).map(toTask);
  }

  /** The clones, redos, reworks and reverts of a task. */
  madeFrom(code: string): Task[] {
    const sql = `${SELECT} WHERE origin IS NOT NULL AND origin ->> 'task' = ? ORDER BY seq`;
    return this.database.all<Row>(sql, code).map(toTask);
  }

  /** Nothing here moves the task's work. */
  moveUnder(id: TaskId, { parent, target }: Pick<Task, 'parent' | 'target'>): void {
    const sql = 'UPDATE tasks SET parent = ?, target = ?, updated_at = ? WHERE id = ?';
    this.database.run(sql, parent, target, Date.now(), id);
    this.database.changed({ area: 'task', task: id });
  }

  countByStatus(): Partial<Record<TaskStatus, number>> {
    const rows = this.database.all<{ status: TaskStatus; count: number }>(
      'SELECT status, count(*) AS count FROM tasks GROUP BY status',
    );
    return Object.fromEntries(rows.map((row) => [row.status, row.count]));
  }

  /** A field that is undefined is left as it is. */
  update(id: TaskId, fields: Partial<TaskFields>): Task {
    const all = { recordedHead: fields.head, ...fields };
    const given = Object.entries<TaskFields[keyof TaskFields] | undefined>(all).flatMap(
      ([name, value]) => (value === undefined ? [] : [{ name, value }]),
    );
    const assignments = given.map(({ name }) => `${columnOf(name)} = ?, `).join('');
    const values = given.map(({ value }) => (typeof value === 'object' ? toJson(value) : value));
    const sql = `UPDATE tasks SET ${assignments} updated_at = ? WHERE id = ?`;
    this.database.run(sql, ...values, Date.now(), id);
    this.database.changed({ area: 'task', task: id });
    return this.get(id);
  }

  /** The only way to change a status. What a task was waiting for ends with its status. */
  transition(
    id: TaskId,
    to: TaskStatus,
    by: { actor: Actor; reason?: string | null },
    fields: Partial<TaskFields> = {},
  ): Task {
    return this.database.transaction(() => {
      const { status: from, code } = this.get(id);
      if (from !== to) {
        if (!canBecome(from, to)) throw new Error(`${code} cannot go from ${from} to ${to}.`);
        this.database.run('UPDATE tasks SET status = ? WHERE id = ?', to, id);
        this.record(id, { from, to, reason: by.reason ?? null, actor: by.actor, at: Date.now() });
      }
      if (to === 'working')
        this.database.run('UPDATE tasks SET is_unreported = 1 WHERE id = ?', id);
      const deferral = ENDED.includes(to) ? null : undefined;
      return this.update(id, { waiting: null, afterTask: null, deferral, ...fields });
    });
  }

  /** When the task took the status that it has. */
  statusSince(id: TaskId): number {
    const sql =
      'SELECT created_at AS at FROM status_history WHERE task_id = ? ORDER BY id DESC LIMIT 1';
    return this.database.get<{ at: number }>(sql, id)?.at ?? this.get(id).createdAt;
  }

  /** Of all tasks, the changes since `at` that began or ended some work. */
  milestonesSince(at: number): { task: TaskId; to: TaskStatus; at: number }[] {
    return this.database.all(
      `SELECT task_id AS task, to_status AS "to", created_at AS at FROM status_history
       WHERE created_at >= ? AND (to_status IN ('submitted', 'complete', 'abandoned')
         OR (to_status = 'working' AND from_status = 'backlog'))`,
      at,
    );
  }

  history(id: TaskId): StatusChange[] {
    const rows = this.database.all<Stored<StatusChange>>(
      `SELECT from_status AS "from", to_status AS "to", reason, actor, created_at AS at
       FROM status_history WHERE task_id = ? ORDER BY id`,
      id,
    );
    return rows.map(withActor<StatusChange>);
  }

  private record(id: TaskId, change: StatusChange): void {
    this.database.run(
      `INSERT INTO status_history (task_id, from_status, to_status, reason, actor, created_at)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[id, change.from, change.to, change.reason, toJson(change.actor), change.at],
    );
    this.database.changed({ area: 'task', task: id });
  }
}

function columnOf(field: string): string {
  return field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function toTask(row: Row): Task {
  return {
    ...row,
    origin: fromJson(row.origin) as Task['origin'],
    attempt: fromJson(row.attempt) as Task['attempt'],
    pullRequest: fromJson(row.pullRequest) as Task['pullRequest'],
    tags: row.tags?.split(',').sort() ?? [],
    isChatting: row.isChatting === 1,
    heldBy: fromJson(row.heldBy) as Task['heldBy'],
    cluster: fromJson(row.cluster) as Task['cluster'],
    withCluster: row.withCluster === 1,
    isUnreported: row.isUnreported === 1,
    deferral: fromJson(row.deferral) as Task['deferral'],
    session: fromJson(row.session) as Task['session'],
    waiting: fromJson(row.waiting) as Task['waiting'],
    problem: fromJson(row.problem) as Task['problem'],
  };
}
