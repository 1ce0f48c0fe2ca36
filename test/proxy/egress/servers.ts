import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createEgress, type EgressAuditEntry } from '../../../server/proxy/egress/egress';
import { temporaryFolder } from '../../support/sandbox';

/** The one name that resolves in these tests, to loopback. NO_PROXY does not cover it. */
export const HOST = 'packages.test';

/** Listens on loopback until the test ends, and resolves to the port. */
export async function listen(server: Server) {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => socket.destroy())));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

export function testEgress(env: Record<string, string> = {}) {
  const allowlist: string[] = [];
  const audited: EgressAuditEntry[] = [];
  const lookups: string[] = [];
  const egress = createEgress({
    allowlist: () => allowlist,
    env,
    audit: (entry) => audited.push(entry),
    async lookup(host) {
      lookups.push(host);
      if (host !== HOST) throw new Error('no such name');
      return ['127.0.0.1'];
    },
  });
  return { egress, allowlist, audited, lookups };
}

export function selfSignedCertificate() {
  const cwd = temporaryFolder();
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key -out cert -subj /CN=${HOST}`;
  execFileSync('openssl', [...request.split(' '), '-addext', `subjectAltName=DNS:${HOST}`], {
    cwd,
    env: { PATH: process.env.PATH },
    stdio: 'pipe',
  });
  return {
    key: readFileSync(join(cwd, 'key'), 'utf8'),
    cert: readFileSync(join(cwd, 'cert'), 'utf8'),
  };
}
