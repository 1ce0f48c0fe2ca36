import type { Usage } from '../../shared/turn';
import type { SpawnRequest } from '../runner/environment';
import type { Launch, TurnLaunch } from './harness';

/** The part of a harness with which a person talks to the agent themselves. */
export interface Interactive {
  /** Whether the CLI has permission prompts, for a launch that asks for them. */
  canAsk: boolean;
  /** Clears away the CLI's first-run questions, and looks for the session. */
  prepare(
    run: RunProgram,
    turn: Pick<TurnLaunch, 'session' | 'token' | 'environment'>,
  ): Promise<{ now: number; hasSession: boolean }>;
  /** For a terminal. A reading kind leaves `session` as it is, and goes on in a copy. */
  launch(turn: Launch): Omit<SpawnRequest, 'stdin'>;
  /**
   * The person's own copy of the CLI, in a new session. With a `briefing`, which is a file, it runs
   * in a task's worktree, and must take no setting from there. A CLI that cannot do so has none.
   */
  onHost?: (launch: { session: string; briefing: string | null; folder: string }) => string[];
  /** Only for a CLI that can be made to take no setting from the worktree. */
  forMember?: ForMember;
  read(run: RunProgram, part: TranscriptPart): Promise<Heard>;
}

/** The CLI in a member's own environment, beside their credential. */
export interface ForMember {
  /** Like `launch`, with nothing of the profile's and no MCP server. */
  launch(turn: Omit<Launch, 'profile'>): Omit<SpawnRequest, 'stdin'>;
  /** From a container's home. Null if `session` is no id, or `variables` put it outside the home. */
  sessionFile(session: string, variables: Record<string, string>): string | null;
}

/** Runs JavaScript where the agent's files are, so that the daemon follows none of their links. */
export type RunProgram = (
  source: string,
  args: string[],
  onOutput: (text: string) => void,
) => Promise<void>;

export interface TranscriptPart {
  /** Milliseconds since the epoch, by the clock of the place where the agent ran. */
  since: number;
  /** Every session there, one alone, or one and the others of its working folder. */
  sessions: 'all' | { only: string } | { beside: string };
}

export interface Utterance {
  role: 'human' | 'agent';
  text: string;
}

/** All of it is untrusted. The texts together are within `LIMITS.text`. */
export interface Heard {
  messages: Utterance[];
  /** Whether the earliest messages were left out for that. */
  isCut: boolean;
  usage: Usage | null;
  model: string | null;
  /** The session in which the last thing was said. */
  session: string | null;
}
