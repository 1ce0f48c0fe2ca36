import { createHash, randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { CredentialKind } from '../../shared/credential-variables';
import type { OwnerId } from '../../shared/owner';
import type { Payer } from '../../shared/payer';
import type { Problem } from '../../shared/refusal';
import type { AgentFailure } from '../agents/harness';
import type { Credential } from './credentials';

/** An endpoint with the credential that goes to it, and to no other. */
export interface Account {
  endpoint: string;
  credential: Credential | null;
  credentialName: string | null;
}

export interface Fallback extends Account {
  model: string | null;
}

export interface Upstream extends Account {
  profile: string;
  fallbacks: readonly Fallback[];
  /** The longest silence to bear from the endpoint. */
  timeoutMs: number;
  /** Cursor's service takes an access token that is got for the key. */
  isCursor?: boolean;
}

export interface GrantRequest {
  environment: string;
  task: OwnerId;
  /** Null for a builder. */
  turn: number | null;
  /** Whose credentials `upstream` has, and for whom the agent's tools act. */
  payer: Payer;
  upstream: Upstream | null;
  /** Called as model bytes flow. */
  onActivity: () => void;
  /** Called once the grant has been revoked because of its payer. */
  onWithdrawn?: (problem: Problem) => void;
}

/** What one turn may do over its environment's link, for as long as it runs. */
export interface TurnGrant {
  /** The placeholder for the model's credential, and the MCP bearer. */
  readonly token: string;
  readonly task: OwnerId;
  readonly turn: number | null;
  readonly payer: Payer;
  readonly modelAccess: CredentialKind | null;
  /** How the last model request failed, or null if it succeeded. */
  lastFailure(): AgentFailure | null;
  /** Also aborts the requests in flight. Repeatable. */
  revoke(): void;
}

/** The proxy's side of a grant. It is apart so that a `TurnGrant` never leads to a credential. */
export interface ModelGrant {
  readonly task: OwnerId;
  readonly turn: number | null;
  readonly payer: Payer;
  /** The size of its requests that are in memory. */
  heldBytes: number;
  readonly upstream: Upstream | null;
  readonly revoked: AbortSignal;
  readonly onActivity: () => void;
  record(failure: AgentFailure | null): void;
}

interface LiveGrant {
  turn: TurnGrant;
  model: ModelGrant;
  onWithdrawn: GrantRequest['onWithdrawn'];
}

export class TurnGrants {
  private readonly live = new Map<string, LiveGrant>();

  issue(request: GrantRequest): TurnGrant {
    const { environment, task, turn, payer, upstream, onActivity, onWithdrawn } = request;
    const token = publicPrefix(upstream?.credential ?? null) + randomBytes(48).toString('hex');
    const key = keyOf(environment, token);
    const revocation = new AbortController();
    // Every request in flight listens, and an agent with helpers makes many at once.
    setMaxListeners(0, revocation.signal);
    let lastFailure: AgentFailure | null = null;

    const grant: TurnGrant = {
      token,
      task,
      turn,
      payer,
      modelAccess: upstream === null ? null : (upstream.credential?.kind ?? 'api_key'),
      lastFailure: () => lastFailure,
      revoke: () => {
        this.live.delete(key);
        revocation.abort();
      },
    };
    const record = (failure: AgentFailure | null): void => {
      lastFailure = failure;
    };
    this.live.set(key, {
      turn: grant,
      model: {
        ...{ task, turn, payer, upstream, onActivity, record },
        heldBytes: 0,
        revoked: revocation.signal,
      },
      onWithdrawn,
    });
    return grant;
  }

  /** Revokes each grant whose payer has a problem. */
  withdraw(problemOf: (payer: Payer) => Problem | null): void {
    for (const { turn, onWithdrawn } of [...this.live.values()]) {
      const problem = problemOf(turn.payer);
      if (problem === null) continue;
      turn.revoke();
      onWithdrawn?.(problem);
    }
  }

  find(environment: string, token: string): TurnGrant | null {
    return this.live.get(keyOf(environment, token))?.turn ?? null;
  }

  findModelGrant(environment: string, token: string): ModelGrant | null {
    return this.live.get(keyOf(environment, token))?.model ?? null;
  }
}

/** Hashed, so that the time a look-up takes says nothing of a token. */
function keyOf(environment: string, token: string): string {
  return `${environment} ${createHash('sha256').update(token).digest('hex')}`;
}

/** Agent CLIs tell kinds of credential apart by these prefixes, which hold nothing secret. */
function publicPrefix(credential: Credential | null): string {
  const known = /^sk-(?:ant-(?:(?:api|oat)\d\d-)?|proj-)?/.exec(credential?.secret ?? '');
  return known?.[0] ?? 'lazy-';
}
