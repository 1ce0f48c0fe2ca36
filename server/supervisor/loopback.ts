import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LINK_LIMITS } from '../../shared/link';
import type { LinkClient } from './link-client';
import type { RegistryHosts } from './registry-hosts';
import { answerPlainly, patient, relayRequest, relayTunnel } from './relay';

/** Downloads must leave streams for the model, for tools and for output. */
const PROXY_CONNECTIONS = LINK_LIMITS.streams * 0.75;

/** Offers `/model`, `/mcp` and `/registry`, and resolves to their port. */
export function offerServices(link: LinkClient): Promise<number> {
  const server = createServer((request, response) => {
    const [, service, path = ''] =
      /^\/(model|mcp|registry(?=\/[\w-]))([/?].*)?$/.exec(request.url ?? '') ?? [];
    if (service === 'model' || service === 'mcp') {
      relayRequest(link, `/${service}${path}`, request, response);
    } else if (service === 'registry') {
      relayRequest(link, `/registry/loopback${path}`, request, response);
    } else {
      answerPlainly(response, 404, 'lazy serves only /model, /mcp and /registry/NAME here.');
    }
  });
  return listen(server);
}

/** Offers an HTTP proxy, and resolves to its port. The daemon decides what may pass. */
export function offerProxy(link: LinkClient, registries: RegistryHosts): Promise<number> {
  const server = createServer((request, response) => {
    const [, scheme, authority = '', path = ''] =
      /^(https?):\/\/(?:[^/?#]*@)?([^/?#]+)([^#]*)/i.exec(request.url ?? '') ?? [];
    if (scheme === undefined) {
      answerPlainly(response, 400, "This is lazy's proxy: it takes http and https URLs in full.");
      return;
    }
    if (registries.takeRequest(request.url ?? '', request, response)) return;
    const target = `${scheme.toLowerCase()}/${encodeURIComponent(authority)}${path}`;
    relayRequest(link, `/egress/${target}`, request, response);
  });
  server.on('connect', (request, socket, head) => {
    if (head.length > 0) socket.unshift(head);
    if (registries.takeTunnel(request.url ?? '', socket)) return;
    relayTunnel(link, `/egress/tunnel/${encodeURIComponent(request.url ?? '')}`, socket);
  });
  server.maxConnections = PROXY_CONNECTIONS;
  return listen(server);
}

async function listen(server: Server): Promise<number> {
  await once(patient(server).listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
