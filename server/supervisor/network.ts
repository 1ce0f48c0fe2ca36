import type { SupervisorSettings } from '../../shared/link';
import {
  packageProxyVariables,
  type ReachableRegistry,
  registryVariables,
  trustVariables,
} from './company-variables';
import type { LinkClient } from './link-client';
import { offerProxy, offerServices } from './loopback';
import { isOnLoopback, RegistryHosts } from './registry-hosts';
import { proxyVariables } from './variables';

/** Opens the environment's loopback ports, and gives the variables that lead its processes there. */
export async function openNetwork(
  link: LinkClient,
  settings: SupervisorSettings,
  folder: string,
): Promise<{ port: number; variables: NodeJS.ProcessEnv }> {
  const { authorities = null, registries = [] } = settings.company ?? {};
  const port = await offerServices(link);
  const loopbackBase = `http://127.0.0.1:${port}/registry/`;
  const hosts = new RegistryHosts(link, registries, loopbackBase);

  const mirrors = new Map<string, boolean>();
  const reachable: ReachableRegistry[] = [];
  for (const registry of registries) {
    const url = new URL(registry.url);
    if (isOnLoopback(url) && !mirrors.has(url.origin)) {
      // Without a container, that port is the registry's own.
      mirrors.set(url.origin, settings.isolation === 'container' && (await hosts.listenAs(url)));
    }
    const loopbackUrl = `${loopbackBase}${registry.name}/`;
    reachable.push({ ...registry, loopbackUrl, isRouted: mirrors.get(url.origin) ?? true });
  }

  const trusted = [authorities, hosts.authority].filter((pem) => pem !== null);
  const variables = { ...trustVariables(trusted, folder), ...registryVariables(reachable, folder) };
  if (!settings.offerProxy && registries.length === 0) return { port, variables };
  const proxy = `http://127.0.0.1:${await offerProxy(link, hosts)}`;
  const viaProxy = settings.offerProxy
    ? proxyVariables(proxy)
    : packageProxyVariables(proxy, reachable);
  return { port, variables: { ...variables, ...viaProxy } };
}
