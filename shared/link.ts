/**
 * The link between the daemon and a supervisor: HTTP/2 over one byte stream, with the supervisor as
 * the client. Both ends come from the same build, so it has no version.
 */

/** The first segment of a stream's path says what it carries. */
export type LinkRoute =
  /** JSON-RPC, a message per line. The daemon asks and the supervisor only answers. */
  | 'control'
  /** `/output/PROCESS/stdout` or `/output/PROCESS/stderr` */
  | 'output'
  /** `/conduit/ID`: bytes both ways, for a process's input or a connection to a port. */
  | 'conduit'
  /** `/model/PATH` */
  | 'model'
  | 'mcp'
  /** `/registry/ENTRANCE/NAME/PATH`, the path being what follows the registry's url. */
  | 'registry'
  /** `/egress/KIND/AUTHORITY/PATH`, the authority being percent-encoded. */
  | 'egress';

/** `tunnel` is a CONNECT; the others are the scheme of a request with an absolute URI. */
export type EgressKind = 'tunnel' | 'http' | 'https';

/** Whether a client asked for a registry's own address, or for the one on loopback. */
export type RegistryEntrance = 'real' | 'loopback';

export type OutputName = 'stdout' | 'stderr';

export type PortHolder = 'anyone' | 'environment';

export interface ControlMethods {
  configure: { params: SupervisorSettings; result: SupervisorReady };
  heartbeat: { params: object; result: null };
  spawn: { params: SpawnParams; result: SpawnResult };
  /** Writes a script that becomes the command, for a runner to start on a terminal. */
  stage: { params: StageParams; result: StageResult };
  /** Connects to a port on the environment's loopback, and opens the conduit if that worked. */
  connect: { params: { conduit: number; port: number }; result: { isConnected: boolean } };
  /** Those of `ports` that listen, in rising order. A sidecar is not of the `environment`. */
  listening: { params: { ports: number[]; holder: PortHolder }; result: { ports: number[] } };
  /** Answered when those that listen are no longer `known`, or when it is asked again. */
  listeningChange: { params: { ports: number[]; known: number[] }; result: { ports: number[] } };
  /** Answered when the process has ended. */
  wait: { params: { process: number }; result: SupervisedExit };
  kill: { params: { process: number }; result: null };
  /** Stops every process, for runners that cannot. */
  freeze: { params: object; result: null };
  thaw: { params: object; result: null };
}

export type ControlMethod = keyof ControlMethods;

export interface SupervisorSettings {
  isolation: 'container' | 'none';
  paths: { worktree: string; home: string; cache: string };
  variables: Record<string, string>;
  offerProxy: boolean;
  heartbeatMs: number;
  company?: CompanyNetwork;
}

/** What an environment is told of a company's network. None of it is secret. */
export interface CompanyNetwork {
  /** The certificates of `proxy.ca_file`, in PEM. */
  authorities: string | null;
  registries: OfferedRegistry[];
}

export interface OfferedRegistry {
  name: string;
  /** It ends in a slash. */
  url: string;
  npmScopes: string[];
  isNpmDefault: boolean;
  /** What follows `url`. */
  pipIndex: string | null;
}

export function registryVariable(name: string): string {
  return `LAZY_REGISTRY_${name.toUpperCase().replaceAll('-', '_')}`;
}

export interface SupervisorReady {
  /** Of the model and MCP endpoints, on 127.0.0.1. */
  port: number;
  scratch: string;
}

export interface SpawnParams {
  /** Chosen by the daemon, and never reused on a link. */
  process: number;
  command: readonly string[];
  env: Record<string, string>;
  stdin: string | { conduit: number };
  files: Record<string, string>;
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface StageParams extends Omit<SpawnParams, 'stdin'> {
  size: TerminalSize;
}

export type StageResult = { kind: 'staged'; script: string } | { kind: 'failed'; detail: string };

/** What a staged script prints first, once its terminal has its size and it can be killed. */
export const TERMINAL_READY = '\x06';

export type SpawnResult =
  | { kind: 'started' }
  | { kind: 'program_not_found' | 'failed'; detail: string };

export type SupervisedExit =
  | { kind: 'exited'; code: number }
  | { kind: 'signalled'; signal: string }
  | { kind: 'out_of_memory' };

export const HEARTBEAT_MS = 5000;
/** Silence is counted in ticks, of which a pause or a sleep of any length costs at most one. */
export const SILENT_TICKS_ALLOWED = 12;

/** What one end can be made to hold unread is at most `streams` times its window. */
export const LINK_LIMITS = {
  streams: 1024,
  /** Leaves streams for the model, for tools and for output. */
  conduits: 200,
  streamWindow: 128 * 1024,
  /** Towards the daemon, where a usual model request then waits for no acknowledgement. */
  daemonWindow: 512 * 1024,
  sessionWindow: 8 * 1024 * 1024,
  sessionMemoryMb: 256,
  /** In characters. */
  request: 64 * 1024 * 1024,
  answer: 64 * 1024,
} as const;

/** Carries the reason phrase of a status line, which HTTP/2 lacks. */
export const STATUS_TEXT_HEADER = 'lazy-status-text';
/** Ends every whole response, because Node reports a stream that was reset as one that ended. */
export const COMPLETE_TRAILER = 'lazy-complete';

/** Tells a supervisor where its scratch folder goes, for a runner that may have to clean up. */
export const SCRATCH_VARIABLE = 'LAZY_SCRATCH';
export const SCRATCH_PREFIX = 'lazy-env-';
/** `supervisor.js --clean-up SCRATCH` does what a killed supervisor could not. */
export const CLEAN_UP_FLAG = '--clean-up';
/** `supervisor.js --socket` finds the link at this descriptor. HTTP/2 copies less on a real socket. */
export const SOCKET_FLAG = '--socket';
export const SOCKET_DESCRIPTOR = 3;

const HOP_HEADERS = new Set([
  'connection',
  'expect',
  'host',
  'http2-settings',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
  STATUS_TEXT_HEADER,
]);

type Headers = Record<string, string | string[] | undefined>;

/** The headers that may pass from one connection to the next, be it HTTP/1 or HTTP/2. */
export function endToEndHeaders(headers: Headers): Headers {
  const named = String(headers.connection ?? '')
    .toLowerCase()
    .split(/\s*,\s*/);
  return Object.fromEntries(
    Object.entries(headers).filter(
      ([name]) => !name.startsWith(':') && !HOP_HEADERS.has(name) && !named.includes(name),
    ),
  );
}
