import type { ProgressEvent } from './progress';
import type { Remedy } from './refusal';

/** Raised when methods or fields are added. Nothing is ever removed. */
export const PROTOCOL_VERSION = 4;

/** The JSON-RPC error code of a refusal. */
export const REFUSAL_CODE = -32803;

export interface RefusalData {
  code: string;
  remedy: Remedy;
}

export interface Build {
  protocol: number;
  version: string;
  /** Of the bundles' content. */
  hash: string;
  builtAt: number;
}

export interface InitializationOptions {
  protocol: number;
  /** It can only lower the caller's rights. */
  as: 'human' | 'builder';
}

export interface InitializeResult {
  /** LSP's. Empty for a client that names no `textDocument` capabilities. */
  capabilities: object;
  serverInfo: { name: 'lazy'; version: string };
  lazy: Build & {
    pid: number;
    root: string;
    /** The id of the member whose connection this is. */
    member?: string;
  };
}

/** Says what changed, not how: a client reads again what it shows. */
export interface Change {
  area:
    | 'task'
    | 'turn'
    | 'thread'
    | 'note'
    | 'raised'
    | 'report'
    | 'artifact'
    | 'protected'
    | 'review'
    | 'draft'
    | 'message'
    | 'accept'
    | 'terminal'
    | 'service'
    | 'config'
    | 'dashboard'
    | 'doctor'
    | 'env'
    | 'audit'
    | 'denial'
    | 'usage'
    | 'journal'
    | 'memory'
    | 'conversation'
    | 'team'
    | 'team_audit'
    | 'auth';
  task: string | null;
  /** Set when the change is private to one reviewer. */
  reviewer?: string;
}

export interface DaemonNotifications {
  'lazy/events/changed': { changes: Change[] };
  'lazy/progress/report': { token: string | number; event: ProgressEvent };
  /** `data` is base64, and `offset` counts the bytes before it. */
  'lazy/stream/data': { stream: string; offset: number; data: string };
  'lazy/stream/close': { stream: string; error?: RefusalData & { message: string } };
}

/** The one line that a starting daemon prints for its launcher. */
export type StartReport =
  | { state: 'ready' }
  | { state: 'lock_taken' }
  | { state: 'failed'; problem: RefusalData & { message: string } };
