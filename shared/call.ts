import type { ForgeOrigin } from './forge';
import type { MemberId, TaskId } from './ids';
import type { ReportProgress } from './progress';

/** `forge` is whoever wrote a comment on a pull request. No connection is ever one. */
export const ACTOR_KINDS = ['human', 'member', 'builder', 'agent', 'system', 'forge'] as const;
export type ActorKind = (typeof ACTOR_KINDS)[number];

/** Who did something. It comes from the connection, never from a call's params. */
export interface Actor {
  kind: ActorKind;
  /** A person's git name, or an agent's profile. An agent with a `task` is named after that. */
  name: string | null;
  /** In a team: who this is, or for whom a builder or an agent works. */
  member?: MemberId;
  /** The task whose agent this is, where it acts on another task. */
  task?: TaskId;
  /** Set for the kind `forge`, whose name is like "octocat on GitHub". */
  forge?: ForgeOrigin;
}

export const SYSTEM: Actor = { kind: 'system', name: null };

/** An agent or the builder. Neither may end a person's review or overrule their word. */
export function isModel({ kind }: Pick<Actor, 'kind'>): boolean {
  return kind === 'agent' || kind === 'builder';
}

/** Whoever holds the daemon's socket, or a member of its team. */
export function isPerson({ kind }: Pick<Actor, 'kind'>): boolean {
  return kind === 'human' || kind === 'member';
}

/** Whose drafts, ticks and marks these are. Whoever opens the socket is the same one person. */
export function reviewerOf({ kind, member }: Pick<Actor, 'kind' | 'member'>): string {
  // An agent is one reviewer, for whichever member it works at the moment.
  return member === undefined || kind === 'agent' ? kind : `${kind}:${member}`;
}

/** What a use case knows about the call that it serves. */
export interface Call {
  actor: Actor;
  progress: ReportProgress;
  /** Aborted when the caller cancels or goes away. Work that was stored goes on regardless. */
  signal: AbortSignal;
  /** Set when the caller wants a repeat of this call to be harmless. */
  request: { id: string; method: string } | null;
}
