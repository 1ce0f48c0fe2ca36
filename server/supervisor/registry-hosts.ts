import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createListener, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import type { OfferedRegistry } from '../../shared/link';
import { certificateFor } from './certificate';
import type { LinkClient } from './link-client';
import { answerPlainly, patient, relayRequest } from './relay';

/**
 * Answers for the registries at their real addresses, so that lock files keep those. For that it
 * ends TLS here, with a certificate that only this environment trusts.
 */
export class RegistryHosts {
  /** Null if no registry has TLS. */
  readonly authority: string | null = null;

  private readonly secureContext: SecureContext | undefined;
  private readonly registries: OfferedRegistry[];
  private readonly origins = new WeakMap<Duplex, URL>();
  private readonly server = patient(
    createServer((request, response) => this.answer(request, response)),
  );

  constructor(
    private readonly link: LinkClient,
    registries: readonly OfferedRegistry[],
    /** What each registry's address on loopback starts with. */
    private readonly loopbackBase: string,
  ) {
    // Of two on one host, the one with the longer path is asked first.
    this.registries = registries.toSorted((a, b) => b.url.length - a.url.length);
    const urls = registries.map(({ url }) => new URL(url));
    const hosts = new Set(urls.filter(isSecure).map(bareHost));
    if (hosts.size === 0) return;
    const { authority, key, cert } = certificateFor([...hosts]);
    this.authority = authority;
    this.secureContext = createSecureContext({ key, cert });
  }

  /** Takes a request for an address under a registry's url, and says whether it was one. */
  takeRequest(address: string, request: IncomingMessage, response: ServerResponse): boolean {
    // pip and Yarn send even this by a proxy that they were given.
    if (address.startsWith(this.loopbackBase)) {
      const rest = address.slice(this.loopbackBase.length);
      relayRequest(this.link, `/registry/loopback/${rest}`, request, response);
      return true;
    }
    if (!URL.canParse(address)) return false;
    const { origin, pathname, search } = new URL(address);
    const registry = this.registries.find(({ url }) => `${origin}${pathname}/`.startsWith(url));
    if (registry === undefined) return false;
    const path = `${origin}${pathname}`.slice(registry.url.length) + search;
    relayRequest(this.link, `/registry/real/${registry.name}/${path}`, request, response);
    return true;
  }

  /** Takes a CONNECT to a registry's host and port, and says whether it was one. */
  takeTunnel(authority: string, socket: Duplex): boolean {
    const url = this.registries
      .map((registry) => new URL(registry.url))
      .find((each) => `${each.hostname}:${portOf(each)}` === authority.toLowerCase());
    if (url === undefined) return false;
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    this.serve(url, socket);
    return true;
  }

  /**
   * No proxy is asked for a registry on the host's loopback, so it gets the same port on the
   * container's. Says whether that port was free.
   */
  async listenAs(url: URL): Promise<boolean> {
    const listener = createListener((socket: Socket) => this.serve(url, socket));
    listener.listen(portOf(url), url.hostname.endsWith('localhost') ? '127.0.0.1' : bareHost(url));
    return once(listener, 'listening').then(
      () => true,
      () => false,
    );
  }

  private serve(url: URL, socket: Duplex): void {
    socket.on('error', () => {
      // It closes next, and the server sees that.
    });
    const { secureContext } = this;
    const plain = isSecure(url)
      ? new TLSSocket(socket, { isServer: true, secureContext, ALPNProtocols: ['http/1.1'] })
      : socket;
    this.origins.set(plain, url);
    this.server.emit('connection', plain);
  }

  private answer(request: IncomingMessage, response: ServerResponse): void {
    const url = this.origins.get(request.socket);
    const path = request.url ?? '';
    if (url === undefined || !path.startsWith('/')) {
      answerPlainly(response, 400, 'lazy takes only a path here.');
    } else if (!this.takeRequest(url.origin + path, request, response)) {
      // The rest of that host, such as its git repositories, is ordinary egress without the token.
      const target = `${isSecure(url) ? 'https' : 'http'}/${encodeURIComponent(url.host)}${path}`;
      relayRequest(this.link, `/egress/${target}`, request, response);
    }
  }
}

/** Whether the environment's NO_PROXY covers it. */
export function isOnLoopback({ hostname }: URL): boolean {
  return /^((.+\.)?localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0)$/.test(hostname);
}

function isSecure({ protocol }: URL): boolean {
  return protocol === 'https:';
}

function portOf(url: URL): number {
  return Number(url.port) || (isSecure(url) ? 443 : 80);
}

function bareHost({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}
