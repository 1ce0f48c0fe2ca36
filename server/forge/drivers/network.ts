import type { Dispatcher } from 'undici';
import { dispatchersOnDemand } from '../../proxy/dispatchers-on-demand';
import type { Trust } from '../../proxy/trust';
import { ReplyCache } from './reply-cache';

/** What outlives one `Forge`: connections, earlier replies, and what a forge said about waiting. */
export interface ForgeNetwork {
  dispatcherFor(origin: string): Promise<Dispatcher>;
  replies: ReplyCache;
  /** When each account may ask again. A limit belongs to a token, so a new one may ask at once. */
  limitedUntil: Map<string, number>;
  now(): number;
  /** For one request, from its first byte to the last of its reply. */
  timeoutMs: number;
}

export function forgeNetwork(options: {
  env: NodeJS.ProcessEnv;
  trust?: Trust;
  now?: () => number;
  timeoutMs?: number;
}): ForgeNetwork {
  return {
    dispatcherFor: dispatchersOnDemand(options.env, options.trust),
    replies: new ReplyCache(),
    limitedUntil: new Map(),
    now: options.now ?? Date.now,
    timeoutMs: options.timeoutMs ?? 60_000,
  };
}
