import type { OwnerId } from '../../shared/owner';
import type { Payer } from '../../shared/payer';
import type { Usage } from '../../shared/turn';
import type { AgentFailure } from '../agents/harness';
import type { Log } from '../home/log';

/** What the proxy read in one request and its answer. All of it is untrusted. */
export interface Observation {
  model: string | null;
  /** As the endpoint reported it. `inputTokens` leaves out what the cache counters count. */
  usage: Usage | null;
  /** The calls that the agent was handed, so not those that were denied. */
  toolCalls: { id: string; name: string }[];
  /** The results after the conversation's last answer. A repeated request has them again. */
  toolResults: {
    callId: string;
    text: string;
    /** Only the Messages format says. */
    outcome?: 'ok' | 'error';
  }[];
}

/** One request to one endpoint, once it has ended. */
export interface ModelRequestEvent extends Observation {
  task: OwnerId;
  /** Null for a builder. */
  turn: number | null;
  profile: string;
  endpoint: string;
  /** The name of the credential that went with it. */
  credential: string | null;
  payer: Payer;
  isFallback: boolean;
  /** A probe or a token count. */
  isSideRequest: boolean;
  /** The agent hung up, or its turn ended, before the answer had. */
  wasCancelled: boolean;
  startedAt: number;
  /** Null if no answer began. */
  status: number | null;
  firstByteMs: number | null;
  totalMs: number;
  failure: AgentFailure | null;
  /** The answer's headers, without the credential. */
  headers: Record<string, string | string[] | undefined>;
}

export interface DenialEvent {
  task: OwnerId;
  /** Null for a builder, and for egress, which belongs to a container and not to a turn. */
  turn: number | null;
  kind: 'tool' | 'egress';
  /** A tool's name with the path or host that it was refused for, or a host and port. No URL. */
  subject: string;
  /** A sentence. */
  reason: string;
  /** The dotted key that would allow it, if one would. */
  setting: string | null;
  /** A sentence on what to write there. */
  remedy: string | null;
}

interface Events {
  request: ModelRequestEvent;
  denial: DenialEvent;
}

type Listeners = { [Name in keyof Events]: ((event: Events[Name]) => void)[] };

/** Tells whoever keeps accounts what has passed the proxy. A listener's fault fails no request. */
export class Traffic {
  private readonly listeners: Listeners = { request: [], denial: [] };

  constructor(private readonly log: Log) {}

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): void {
    this.listeners[name].push(listener);
  }

  report<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.listeners[name]) {
      try {
        listener(event);
      } catch (error) {
        this.log.error(`A ${name} of ${event.task} could not be recorded`, error);
      }
    }
  }
}
