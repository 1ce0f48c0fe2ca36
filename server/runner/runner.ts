import type { Duplex } from 'node:stream';
import type { ProjectId } from '../../shared/ids';
import type { OwnerId } from '../../shared/owner';
import type { CompanyNetwork, TerminalSize } from '../../shared/link';
import type { ReportProgress } from '../../shared/progress';
import type { Variables } from '../home/pick-environment';

/** Starts the supervisor somewhere and gives back one byte stream to it. */
export interface Runner {
  /** Makes ready whatever `launch` needs, such as an image. Quick when nothing changed. */
  prepare(progress: ReportProgress, signal: AbortSignal): Promise<PreparedRunner>;
  /** Removes whatever an earlier daemon of this project left behind. */
  removeLeftovers(project: ProjectId): Promise<void>;
}

export interface PreparedRunner {
  /** Changes with the image and the settings. An environment with an older one is replaced. */
  fingerprint: string;
  launch(spec: LaunchSpec): Promise<Launched>;
}

export type NetworkMode = 'proxied' | 'open' | 'none';

/** All paths are the host's, and exist. */
export interface LaunchSpec {
  project: ProjectId;
  task: OwnerId;
  purpose: 'agent' | 'reader' | 'check' | 'builder' | 'member';
  worktree: string;
  /** The agent's home, which outlives the environment. */
  home: string;
  /** The package cache, which outlives the environment. */
  cache: string;
  /** The supervisor's bundle. */
  supervisor: string;
  /** What else a sandbox mounts, parents first: git's private view, and the attachments. */
  gitMounts: Mount[];
  /** Keeps a path in the worktree that only a mount stands on out of diffs and commits. */
  hideFromGit?: (path: string) => Promise<void>;
  /** For a reader, whose worktree and home another environment may be writing to. */
  whileWriterPaused?: <T>(work: () => Promise<T>) => Promise<T>;
}

/** Such an environment has a read-only worktree and mounts, and neither sidecars nor registries. */
export function onlyReads({ purpose }: { purpose: string }): boolean {
  return purpose === 'reader' || purpose === 'builder';
}

export interface Mount {
  source: string;
  target: string;
  access: 'read-only' | 'read-write';
}

/** Where a sandbox puts things. */
export const SANDBOX_PATHS = {
  worktree: '/workspace',
  home: '/home/agent',
  cache: '/lazy/cache',
  supervisor: '/lazy/supervisor.js',
} as const;

export interface EnvironmentPaths {
  worktree: string;
  home: string;
  cache: string;
}

export interface Launched {
  /** The supervisor's stdin and stdout. */
  stream: Duplex;
  isolation: 'container' | 'none';
  /** As processes in the environment see them. */
  paths: EnvironmentPaths;
  /** Whether processes there run as uid 0. */
  isRoot: boolean;
  /** Variables that every process there needs because of this runner. */
  variables: Variables;
  /** Absent when lazy.toml has neither a ca_file nor a registry. */
  company?: CompanyNetwork;
  /** The end of the supervisor's stderr, to explain a start that failed. */
  diagnostics(): string;
  /** Starts a staged script beside the supervisor. Absent where there are no terminals. */
  startOnTerminal?: (command: string[]) => Promise<StartedTerminal>;
  /** Resolves once all are ready, by time-outs of their own. Absent where there are none. */
  startSidecars?: (request: SidecarStart) => Promise<void>;
  /** Freezes every process. `unsupported` when the engine cannot. */
  pause(): Promise<'paused' | 'unsupported'>;
  unpause(): Promise<void>;
  /** Whether the engine saw the environment run out of memory. Ask before `destroy`. */
  ranOutOfMemory(): Promise<boolean>;
  /** Ends everything in the environment, even while it is paused, and removes it. Repeatable. */
  destroy(): Promise<void>;
}

export interface SidecarStart {
  signal: AbortSignal;
  /** Whether something listens on that port of the environment's loopback. */
  accepts: (port: number) => Promise<boolean>;
  /** Is told of each restart, for as long as the environment lives. */
  report: (message: string) => void;
}

export interface StartedTerminal {
  /** Closing it does not end the terminal's processes. */
  stream: Duplex;
  resize: (size: TerminalSize) => Promise<void>;
  /** Resolves once the stream has closed. Null if the command had not exited by then. */
  exitCode: Promise<number | null>;
}
