import type { BuilderId } from '../../../shared/owner';

/** What the MCP door needs of a builder whose agent is running. */
export interface LiveBuilder {
  /** Aborted when its agent has ended. */
  signal: AbortSignal;
  /** Brings its copy of the repository up to date. Never rejects. */
  catchUp: () => Promise<void>;
}

/** Holds a builder from before its container starts until its conversation is stored. */
export type OpenBuilders = Map<BuilderId, LiveBuilder | 'waiting'>;
