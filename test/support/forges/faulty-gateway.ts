import { once } from 'node:events';
import { createServer, request as httpRequest, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** Answers in the forge's place and gives true, or gives false to let the request through. */
export type Fault = (path: string, response: ServerResponse) => boolean;

export function answering(status: number, only = /./, headers = {}): Fault {
  return (path, response) => {
    if (!only.test(path)) return false;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify({ message: 'Not today' }));
    return true;
  };
}

/** Stands in front of a test forge's API for the current test, and fails on demand. */
export async function faultyGateway(forgeApi: string) {
  const forge = new URL(forgeApi);
  const gateway = { apiUrl: '', paths: [] as string[], fault: null as Fault | null };
  const server = createServer((request, response) => {
    const { url: path = '/', method } = request;
    gateway.paths.push(path);
    if (gateway.fault?.(path, response)) return;
    const headers = { ...request.headers, host: forge.host };
    const onward = httpRequest(forge.origin + path, { method, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode!, reply.headers);
      reply.pipe(response);
    });
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  gateway.apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}${forge.pathname}`;
  return gateway;
}
