import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import type { Duplex, Readable } from 'node:stream';
import type { PortHolder, TerminalSize } from '../../shared/link';
import type { Masker } from '../../shared/masker';
import type { Variables } from '../home/pick-environment';
import type { EnvironmentPaths } from './runner';

/** A running supervisor, wherever it is. This is all that code above `runner/` knows of it. */
export interface Environment {
  /** Random, and known to the daemon from the link alone. */
  readonly id: string;
  readonly isolation: 'container' | 'none';
  readonly isRoot: boolean;
  /** `scratch` is a private folder that ends with the environment. */
  readonly paths: EnvironmentPaths & { scratch: string };
  /** On the environment's own loopback, without a trailing slash. */
  readonly urls: { model: string; mcp: string };
  /** For whatever comes out of the environment and is kept. It changes with the task's variables. */
  readonly masker: () => Masker;
  /** Resolves once the process is running. Refuses with `program_not_found` if it cannot. */
  spawn(request: SpawnRequest): Promise<RemoteProcess>;
  /** Like `spawn`, on a real terminal. */
  openTerminal(request: TerminalRequest): Promise<RemoteTerminal>;
  /** To a port on the environment's loopback; null if nothing listens. It never emits an error. */
  connect(port: number): Promise<Duplex | null>;
  /** Those of `ports` that listen, found without connecting. Needs Linux. Never rejects. */
  listening(ports: number[], holder: PortHolder): Promise<number[]>;
  /** The same, once it differs from `known` or is asked again. Null if the environment is lost. */
  listeningChange(ports: number[], known: number[]): Promise<number[] | null>;
  /** Runs `work` while nothing in the environment can touch the worktree. Calls take turns. */
  whilePaused<T>(work: () => Promise<T>): Promise<T>;
}

export interface SpawnRequest {
  /** Runs in the worktree. */
  command: readonly string[];
  /** Added to the environment's own: HOME, PATH with `lazy-agent`, proxy and cache settings. */
  env?: Variables;
  stdin?: string | Readable;
  /** Written first, by the supervisor, with their folders. Keys are absolute paths there. */
  files?: Record<string, string>;
}

export interface RemoteProcess {
  /** Both must be read. They end with the process, or with the link, and never emit an error. */
  stdout: Readable;
  stderr: Readable;
  /** Never rejects. By then the rest of the process group has been ended too. */
  exited: Promise<ProcessExit>;
  /** Ends the process and all its descendants. Never rejects. */
  kill(): Promise<void>;
}

export interface TerminalRequest extends Omit<SpawnRequest, 'stdin'> {
  size: TerminalSize;
}

export interface RemoteTerminal {
  /** Keys in, and the screen's bytes out. It must be read, and never emits an error. */
  stream: Duplex;
  /** Never rejects. */
  resize: (size: TerminalSize) => Promise<void>;
  /** Never rejects. By then everything that was started from the terminal has ended. */
  exited: Promise<ProcessExit>;
  /** Hangs up, and waits for `exited`. */
  kill: () => Promise<void>;
}

export type ProcessExit =
  | { kind: 'exited'; code: number }
  | { kind: 'signalled'; signal: string }
  | { kind: 'out_of_memory' }
  | { kind: 'environment_lost'; detail: string };

/** Answers a request that came over a link. `path` has the query, and not the service's prefix. */
export type LinkService = (call: {
  environment: string;
  path: string;
  request: Http2ServerRequest;
  response: Http2ServerResponse;
}) => Promise<void>;
