import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import type { OwnerId } from '../../../shared/owner';
import type { EgressKind, RegistryEntrance } from '../../../shared/link';
import type { Log } from '../../home/log';
import type { EgressService } from '../../proxy/egress/egress';
import type { RegistryService } from '../../proxy/registries/registries';
import type { LinkService } from '../environment';
import type { NetworkMode } from '../runner';
import type { Conduits } from './conduits';
import type { Outputs } from './outputs';

/** What the daemon offers to every environment. */
export interface LinkServices {
  services: { model: LinkService; mcp: LinkService };
  egress: EgressService;
  registry?: RegistryService;
  log: Log;
}

/** Whose link it is. None of this comes from the supervisor. */
export interface LinkOwner {
  environment: string;
  task: OwnerId;
  network: NetworkMode;
  /** The names of those that it was started with. */
  registries: readonly string[];
  outputs: Outputs;
  conduits: Conduits;
}

/** Hands a stream to whoever answers it. Throws for one that no supervisor of ours would open. */
export function routeRequest(
  { services, egress, registry, log }: LinkServices,
  { environment, task, network, registries, outputs, conduits }: LinkOwner,
  request: Http2ServerRequest,
  response: Http2ServerResponse,
): void {
  const [, route, rest = ''] = /^\/(\w+)([/?].*)?$/s.exec(request.url) ?? [];

  async function serve(answer: () => Promise<void>): Promise<void> {
    try {
      await answer();
    } catch (error) {
      // A client that went away makes a service fail in many ways, none of them a fault.
      if (request.stream.destroyed) return;
      log.error(`Could not answer a ${route ?? ''} request of task ${task}`, error);
      if (response.headersSent) response.destroy();
      else answerPlainly(response, 500, "lazy hit an unexpected error; see the daemon's log.");
    }
  }

  switch (route) {
    case 'output':
      outputs.attach(rest, request, response);
      return;
    case 'conduit':
      conduits.attach(rest, request, response);
      return;
    case 'model':
    case 'mcp': {
      const path = withLeadingSlash(rest);
      void serve(() => services[route]({ environment, path, request, response }));
      return;
    }
    case 'registry': {
      const target = parseRegistryPath(rest);
      void serve(async () => {
        if (registry && registries.includes(target.name)) {
          await registry({ task, ...target, request, response });
        } else {
          answerPlainly(response, 404, 'lazy serves no such registry here.');
        }
      });
      return;
    }
    case 'egress': {
      const target = parseEgressPath(rest);
      // Package managers that come by the proxy for a registry bring their other downloads too.
      const hasProxy = network === 'proxied' || (network === 'open' && registries.length > 0);
      void serve(async () => {
        if (hasProxy) await egress({ task, ...target, request, response });
        else answerPlainly(response, 403, `runner.network is "${network}": lazy offers no proxy.`);
      });
      return;
    }
    default:
      throw new Error('it opened a stream of an unknown kind');
  }
}

function parseEgressPath(text: string): { kind: EgressKind; authority: string; path: string } {
  const [, kind, authority = '', path = ''] = /^\/(\w+)\/([^/?]*)(.*)$/s.exec(text) ?? [];
  if (kind !== 'tunnel' && kind !== 'http' && kind !== 'https') {
    throw new Error('it asked for an unknown kind of egress');
  }
  return { kind, authority: decodeURIComponent(authority), path: withLeadingSlash(path) };
}

function parseRegistryPath(text: string): {
  entrance: RegistryEntrance;
  name: string;
  path: string;
} {
  const [, entrance, name = '', path = ''] = /^\/(\w+)\/([^/?]*)\/?(.*)$/s.exec(text) ?? [];
  if (entrance !== 'real' && entrance !== 'loopback') {
    throw new Error('it asked for a registry in an unknown way');
  }
  return { entrance, name, path };
}

function withLeadingSlash(path: string): string {
  return path.startsWith('/') ? path : `/${path}`;
}

function answerPlainly(response: Http2ServerResponse, status: number, text: string): void {
  response.stream.resume();
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}
