import type { BranchName, TaskId } from './ids';
import type { Problem } from './refusal';

/** A turn's earlier failures that count against it. Each class has a budget of its own. */
export type FailureCounts = Partial<
  Record<'provider' | 'usage_limit' | 'crash' | 'machine', number>
>;

/** Why a turn that may write is run. The first two are a person's doing, and a sync may be. */
export type Errand = 'go_on' | 'unblock' | 'nudge' | 'revise' | 'fix' | 'sync' | 'wake' | 'react';

/** What lazy has done by itself since a person last set the task going. */
export interface Round {
  isNudged: boolean;
  isReviewed: boolean;
  fixes: number;
  /** Nobody set it going: it is a sync of lazy's own, which gives way to a person. */
  isAutomaticSync?: boolean;
  /** A person had it go on although its account is paused. */
  ignoresPause?: boolean;
}

export const NEW_ROUND: Round = { isNudged: false, isReviewed: false, fixes: 0 };

/** Every kind of work that outlives a request, with what its handler is given. */
export interface JobPayloads {
  /** Runs the agent on whatever is due. `hasLaunched` marks a rerun of a turn that was cut short. */
  turn: {
    errand: Errand;
    round: Round;
    failures: FailureCounts;
    hasLaunched?: true;
    /** Why a person stopped the task, if no turn has that on record. */
    stoppedFor?: string;
    /** The merge that was unfinished when the turn was asked for. */
    sync?: number;
    /** The place in line of the waiting job that this one replaced. */
    ticket?: number;
  };
  /** Chooses what follows a turn that completed, or a review. */
  follow_up: {
    round: Round;
    review: number | null;
    /** The review could not be paid for, so the task rests with this. */
    unpaid?: Problem | undefined;
    /** It is chosen already: the task rests, after the syncs that have been waiting for it. */
    rest?: { reason: string | null };
  };
  /** Has an agent review the work. A review that a person asked for has no round. */
  review: { round: Round | null; autoFix: boolean };
  /** Brings what is known of a task's change up to date, after a turn that did not complete. */
  survey: Record<string, never>;
  /** Has the agent answer one question. */
  ask: { message: number };
  /** Records a pairing or a chat, if the daemon that held it did not. */
  conversation: { conversation: number };
  /** Makes the merges that are waiting for a task's branch, up to this one. */
  sync: { sync: number };
  accept: { accept: number };
  /** Has the forge merge a task's request, or records that it has. */
  forge_accept: { accept: number };
  /** Removes an ended task's environment and worktree. */
  cleanup: Record<string, never>;
  /** Does what is left once an accept has landed. */
  follow_through: { accept: number };
  /** Moves a task, with its own work, onto another target. */
  reparent: { move: number };
  /** Pushes a task's branch and opens its pull request. */
  submit: {
    title: string;
    isDraft: boolean;
    /** The target that was confirmed, or the deleted one of the request that this replaces. */
    target: BranchName;
    /** The task's latest request when it was asked for. */
    after: number | null;
    replaces?: { body: string };
    /** A run got as far as the push, so the request may be there. */
    hasBegun?: true;
  };
  /** Closes the pull request of a task that was abandoned. */
  close_request: { request: number };
  /** Keeps a task and its open pull request in step. `failures` counts the looks in a row that failed. */
  follow_request: { failures: number };
  /** Looks whether the targets of open tasks have moved, here or on the remote. */
  watch_targets: Record<string, never>;
  /** Runs `daemon.notify_command` for a system message. */
  notify: { message: number };
}
export type JobKind = keyof JobPayloads;

/** These belong to no task. */
export type ProjectJobKind = 'watch_targets' | 'notify';

/** A task is `working` for as long as it has one of these. */
export const WORK_JOBS: readonly JobKind[] = ['turn', 'follow_up', 'review'];

/** These run an agent that only reads, whatever the task's status. */
export const READING_JOBS: readonly JobKind[] = ['ask', 'review'];

/** A lane runs one job at a time. Take a target's lane before a task's. */
export type Lane =
  | `task:${string}`
  | `target:${string}`
  | `follow:${string}`
  | `push:${string}`
  | `update:${string}`
  | `merge:${string}`
  | `forge:${string}`
  | 'leftovers'
  | `project:${ProjectJobKind}`;

export const taskLane = (task: TaskId): Lane => `task:${task}`;
/** For whatever talks to the forge about a task, so that the task's own lane never waits for it. */
export const forgeLane = (task: TaskId): Lane => `forge:${task}`;
/** The accepts that the forge merges queue apart, so that no local one waits for the forge. */
export const forgeMergeLane = (target: BranchName): Lane => `merge:refs/heads/${target}`;
export const targetLane = (target: BranchName): Lane => `target:refs/heads/${target}`;
