import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { hostProxyFor } from './egress/host-proxy';

export type ChooseDispatcher = (origin: string) => Dispatcher;

/** A company's proxy cannot reach a model server on this machine. */
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|::1)$/;

/** Reaches model endpoints as the host's proxy settings say. None of them follows a redirect. */
export function upstreamDispatchers(env: NodeJS.ProcessEnv): ChooseDispatcher {
  const direct = new Agent();
  const proxied = new Map<string, Dispatcher>();
  return (origin) => {
    const url = new URL(origin);
    const scheme = url.protocol === 'https:' ? 'https' : 'http';
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const port = Number(url.port) || (scheme === 'https' ? 443 : 80);
    const proxy = LOOPBACK.test(host) ? null : hostProxyFor({ host, port }, scheme, env);
    if (proxy === null) return direct;
    const dispatcher = proxied.get(proxy.href) ?? new ProxyAgent(proxy.href);
    proxied.set(proxy.href, dispatcher);
    return dispatcher;
  };
}
