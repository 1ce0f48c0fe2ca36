import type { Actor } from '../../shared/call';
import type { Subtask, TaskSummary } from '../../shared/protocol/tasks';
import { legalActions } from '../../shared/task-actions';
import { ENDED } from '../../shared/task-status';
import { hasProfile, profileNameOf, resolveProfile } from '../agents/profiles';
import type { Config } from '../config/schema';
import type { ProjectLayout } from '../home/layout';
import type { Task } from '../store/task-table';

export function summarize(layout: ProjectLayout, task: Task): TaskSummary {
  const hasWorktree = task.base !== null && !ENDED.includes(task.status);
  const { waiting } = task;
  return {
    id: task.id,
    code: task.code,
    goal: task.goal,
    status: task.status,
    type: task.type,
    parent: task.parent,
    branch: task.branch,
    target: task.target,
    worktree: hasWorktree ? layout.worktree(task.code) : null,
    head: task.head,
    behind: hasWorktree ? task.behind : null,
    waiting: waiting && {
      ...waiting,
      until: waiting.until === null ? null : isoTime(waiting.until),
    },
    after: task.afterTask,
    origin: task.origin,
    attempt: task.attempt,
    cluster: task.cluster,
    deferred: deferredView(task),
    withCluster: task.withCluster,
    ...(task.heldBy && { heldBy: task.heldBy }),
    pullRequest: pullRequestView(task),
    tags: task.tags,
    agent: task.agent,
    model: task.model,
    effort: task.effort,
    review: task.reviewMode,
    turnCount: task.turnCount,
    progress: task.progress,
    final: task.finalNote === null ? null : { note: task.finalNote },
    stopped: task.stopReason === null ? null : { reason: task.stopReason },
    problem: task.problem,
    actions: legalActions(task),
    createdAt: isoTime(task.createdAt),
    updatedAt: isoTime(task.updatedAt),
  };
}

/** The summary for a client that builds a menu from it. */
export function summarizeForMenus(layout: ProjectLayout, config: Config, task: Task): TaskSummary {
  const isKnown = hasProfile(config, profileNameOf(config, task));
  const isInteractive = isKnown && resolveProfile(config, task).harness.interactive !== undefined;
  return { ...summarize(layout, task), isInteractive };
}

export function subtaskView(task: Task): Subtask {
  return { code: task.code, goal: task.goal, status: task.status, deferred: deferredView(task) };
}

function pullRequestView({ pullRequest }: Task): TaskSummary['pullRequest'] {
  if (pullRequest === null) return null;
  const { forge, number, url, state, isDraft, base, head, ci, hold, problem, retryAt } =
    pullRequest;
  return {
    ...{ forge, number, url, state, draft: isDraft, base, head, ci, hold, problem },
    retryAt: retryAt === null ? null : isoTime(retryAt),
  };
}

function deferredView({ deferral }: Task): TaskSummary['deferred'] {
  return deferral && { reason: deferral.reason, ...actorFields(deferral.actor) };
}

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

export function actorFields({ kind, name, member }: Actor): {
  actor: Actor['kind'];
  actorName: string | null;
  actorMember?: string;
} {
  // An agent's `member` only pays for it.
  const isTheirs = member !== undefined && (kind === 'member' || kind === 'builder');
  return { actor: kind, actorName: name, ...(isTheirs && { actorMember: member }) };
}
