import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { HOST, listen } from '../proxy/egress/servers';
import { temporaryFolder } from './sandbox';

/** An authority of the test's own, and its certificate for HOST and loopback. */
export function companyAuthority() {
  const cwd = temporaryFolder();
  const openssl = (words: string) =>
    execFileSync('openssl', words.split(' '), {
      cwd,
      env: { PATH: process.env.PATH },
      stdio: 'pipe',
    });
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2';
  openssl(`${request} -keyout ca.key -out ca.pem -subj /CN=Company`);
  const extensions = `-addext subjectAltName=DNS:${HOST},IP:127.0.0.1 -addext basicConstraints=CA:FALSE`;
  openssl(
    `${request} -keyout key -out cert -subj /CN=${HOST} -CA ca.pem -CAkey ca.key ${extensions}`,
  );
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
  return {
    path: join(cwd, 'ca.pem'),
    pem: read('ca.pem'),
    server: { key: read('key'), cert: read('cert') },
  };
}

/** A proxy that is spoken to over TLS, and whose only way out is from HOST:443 to `port`. */
export async function companyProxy(server: { key: string; cert: string }, port: number) {
  const proxy = createServer(server).on('connect', ({ url }, socket) => {
    if (url !== `${HOST}:443`) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const onward = connect(port, '127.0.0.1').on('error', () => socket.destroy());
    socket.on('error', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(onward).pipe(socket);
  });
  return `https://127.0.0.1:${await listen(proxy)}`;
}
