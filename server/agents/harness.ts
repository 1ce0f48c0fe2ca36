import type { Effort, TurnKind, Usage } from '../../shared/turn';
import type { Environment, ProcessExit, SpawnRequest } from '../runner/environment';
import type { Interactive } from './interactive';
import type { McpServer } from './mcp-server';
import type { ModelApi, ModelRoute, WrittenRoute } from './model-api';

/** Knows one agent CLI: how to run a turn with it, and how to read what it prints. */
export interface Harness {
  /** Whether a later turn can continue a session. If not, each prompt carries the history. */
  keepsSessions: boolean;
  /** What a profile gets when it names none. */
  defaults: { endpoint: string | null; credential: string };
  /** For a CLI that speaks several APIs, whose defaults follow from what the profile does name. */
  route?: (written: WrittenRoute) => ModelRoute;
  prepare(turn: TurnLaunch): Promise<HarnessRun>;
  /** Without it, there is no pairing and no chat. */
  interactive?: Interactive;
}

export interface TurnLaunch {
  /** Null for a builder, which to a harness is a pairing without a task. */
  taskCode: string | null;
  kind: TurnKind;
  /** lazy's standing instructions. */
  systemPrompt: string;
  prompt: string;
  /** The session to continue, or null for a new one. */
  session: string | null;
  model: string | null;
  effort: Effort | null;
  profile: {
    command: readonly string[] | null;
    env: Record<string, string>;
    mcpServers: readonly McpServer[];
    endpoint?: string | null;
    /** Only for a harness that has a `route`. */
    api?: ModelApi | undefined;
  };
  /** The turn's token: the placeholder for the model's credential, and the MCP bearer. */
  token: string;
  /** How the token is to be presented to the proxy. Null when the profile has no endpoint. */
  modelAccess: 'api_key' | 'oauth' | null;
  environment: Pick<Environment, 'paths' | 'urls' | 'isolation' | 'isRoot'>;
  /** On a terminal, `ask` has the CLI put each tool call to its person. The default is `skip`. */
  permissions?: 'ask' | 'skip';
  /** For text that the harness cuts short, since a part of a variable's value is not recognised. */
  mask?: (text: string) => string;
  /** The policy, for a call that the agent asks about: why it may not run, or null if it may. */
  judge?: (call: { name: string; input: unknown }) => string | null;
}

/** What a headless turn and one on a terminal have in common. */
export type Launch = Omit<TurnLaunch, 'prompt'>;

export interface HarnessRun {
  request: SpawnRequest;
  /** Takes the next piece of stdout. Memory stays bounded however much there is. */
  read(chunk: string): AgentEvent[];
  /** Asks the agent to wind up. The caller ends it if it is still there a moment later. */
  cancel?(): void;
  finish(end: RunEnd): RunResult;
}

export type AgentEvent =
  | { kind: 'session'; id: string }
  /** Readable text for the task's output log. */
  | { kind: 'output'; text: string }
  /** The next piece of what the agent says in answer to an ask. */
  | { kind: 'answer'; text: string }
  /** The agent has said all. The caller ends it if it is still there a moment later. */
  | { kind: 'done' }
  /** The run cannot succeed; the caller ends it and `finish` says why. */
  | { kind: 'give_up' };

export interface RunEnd {
  exit: Extract<ProcessExit, { kind: 'exited' | 'signalled' }>;
  stderrTail: string;
  /** What the proxy saw of the turn's last model request, if that failed. */
  upstreamFailure: AgentFailure | null;
}

export interface RunResult {
  /** At most `LIMITS.text`. A failed run has whatever the agent said before it failed. */
  reply: string;
  usage: Usage | null;
  /** The model that answered, when the agent says. */
  model: string | null;
  failure: AgentFailure | null;
}

/** `detail` is one or a few lines of untrusted text that name the cause. */
export type AgentFailure =
  | { kind: 'auth' | 'config'; detail: string }
  | { kind: 'overload' | 'network'; detail: string }
  /** `resetsAt` is in milliseconds since the epoch. */
  | { kind: 'usage_limit'; detail: string; resetsAt: number | null }
  | { kind: 'session_lost'; detail: string }
  /** The agent ran and reported failure; running it again would not help. */
  | { kind: 'failed'; detail: string }
  /** The agent died without a verdict. */
  | { kind: 'crash'; detail: string };
