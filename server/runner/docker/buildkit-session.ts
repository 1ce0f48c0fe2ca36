import { randomUUID } from 'node:crypto';
import { createServer, type IncomingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import type Docker from 'dockerode';
import { upgradedCall } from './engine-client';

const HEALTH_CHECK = '/grpc.health.v1.Health/Check';
/** One gRPC frame: not compressed, two bytes long, `status: SERVING`. */
const SERVING = Buffer.from([0, 0, 0, 0, 2, 0x08, 0x01]);
const GRPC_OK = '0';
const GRPC_UNIMPLEMENTED = '12';

/**
 * BuildKit reaches no registry without a session, over which it calls its client back. This one
 * says that it is alive and offers nothing else, so a build gets no credential and no other file.
 * (dockerode's own reads a file beside its source, which a bundle does not have.)
 */
export async function openBuildKitSession(docker: Docker): Promise<{ id: string; close(): void }> {
  const id = randomUUID();
  const headers = {
    Upgrade: 'h2c',
    'X-Docker-Expose-Session-Uuid': id,
    'X-Docker-Expose-Session-Name': 'lazy',
    'X-Docker-Expose-Session-Grpc-Method': HEALTH_CHECK,
  };
  const socket = await upgradedCall(docker, '/session', { headers });
  createServer().on('stream', answer).emit('connection', socket);
  return { id, close: () => socket.destroy() };
}

function answer(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): void {
  // If a broken call matters, the build reports it.
  stream.on('error', () => undefined).resume();
  if (stream.destroyed || stream.closed) return;
  const response = { ':status': 200, 'content-type': 'application/grpc' };
  if (headers[':path'] !== HEALTH_CHECK) {
    stream.respond({ ...response, 'grpc-status': GRPC_UNIMPLEMENTED }, { endStream: true });
    return;
  }
  stream.respond(response, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': GRPC_OK }));
  stream.end(SERVING);
}
