import type { SecureContext } from 'node:tls';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { destinationOf } from '../home/destination';
import { hostProxyFor } from '../home/host-proxy';
import type { Trust } from './trust';

export type ChooseDispatcher = (origin: string) => Dispatcher;

/** A company's proxy cannot reach a model server on this machine. */
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|::1)$/;

/** Reaches endpoints and registries as the host's proxy settings say. None follows a redirect. */
export function upstreamDispatchers(env: NodeJS.ProcessEnv, trust?: Trust): ChooseDispatcher {
  const byProxy = new Map<string | null, Dispatcher>();
  let secureContext: SecureContext | undefined;
  return (origin) => {
    const trusted = trust?.();
    if (trusted !== secureContext) {
      // Requests under way finish first. Kept open, a connection would outlive the trust in it.
      for (const dispatcher of byProxy.values()) dispatcher.close(() => undefined);
      byProxy.clear();
      secureContext = trusted;
    }
    const url = new URL(origin);
    const scheme = url.protocol === 'https:' ? 'https' : 'http';
    const { host, port } = destinationOf(url);
    const proxy = LOOPBACK.test(host) ? null : hostProxyFor({ host, port }, scheme, env);
    const uri = proxy?.href ?? null;
    const tls = { secureContext };
    const dispatcher =
      byProxy.get(uri) ??
      (uri === null
        ? new Agent({ connect: tls })
        : new ProxyAgent({ uri, requestTls: tls, proxyTls: tls }));
    byProxy.set(uri, dispatcher);
    return dispatcher;
  };
}
