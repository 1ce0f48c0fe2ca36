// A worker thread. It serves git itself, and passes everything else on to the API.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { parentPort, workerData } from 'node:worker_threads';
import { ACCESS_FILE, type Access, GIT_ENV } from './bare-repository';

export interface FrontDoorSettings {
  folder: string;
  apiPort: number;
}

const GIT_PATH = /^\/([\w-]+\/[\w-]+)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;
const { folder, apiPort } = workerData as FrontDoorSettings;

const server = createServer((incoming, response) => {
  const url = new URL(incoming.url!, 'http://127.0.0.1');
  const [, repository, service] = GIT_PATH.exec(url.pathname) ?? [];
  if (repository === undefined) return passOn(incoming, response);

  const accessFile = join(folder, `${repository}.git`, ACCESS_FILE);
  if (!existsSync(accessFile)) return void response.writeHead(404).end('Repository not found.');
  const access = JSON.parse(readFileSync(accessFile, 'utf8')) as Access;
  if (!access.isReachable) return void response.destroy();
  const offered = secretsIn(incoming.headers.authorization);
  const isOpen = access.isPublic && offered.length === 0 && !url.href.includes('git-receive-pack');
  if (!isOpen && !offered.some((secret) => access.tokens.includes(secret))) {
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' });
    return void response.end('Invalid username or token.');
  }
  serveGit(incoming, response, `/${repository}.git/${service}`, url.search.slice(1));
});
// A client on a loaded machine would otherwise race the server to reuse an idle connection.
server.keepAliveTimeout = 0;
server.listen(0, '127.0.0.1', () =>
  parentPort!.postMessage((server.address() as AddressInfo).port),
);

/** Neither forge takes a bearer token for git. */
function secretsIn(authorization = '') {
  if (authorization === '') return [];
  const basic = /^basic (.*)/i.exec(authorization)?.[1] ?? '';
  return Buffer.from(basic, 'base64').toString().split(':');
}

function passOn(incoming: IncomingMessage, response: ServerResponse) {
  const { method, url: path, headers } = incoming;
  const onward = request({ host: '127.0.0.1', port: apiPort, method, path, headers, agent: false });
  onward.on('response', (reply) => {
    // A broken connection ends both streams, which is all there is to do.
    pipeline(reply, response.writeHead(reply.statusCode!, reply.headers), () => {});
  });
  onward.on('error', () => response.destroy());
  incoming.on('error', () => onward.destroy()).pipe(onward);
}

function serveGit(
  incoming: IncomingMessage,
  response: ServerResponse,
  path: string,
  query: string,
) {
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: String(incoming.headers['git-protocol'] ?? ''),
      REMOTE_USER: 'someone',
      REQUEST_METHOD: incoming.method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: incoming.headers['content-type'],
      HTTP_CONTENT_ENCODING: incoming.headers['content-encoding'],
    },
  });
  // git may answer without reading all of its input.
  backend.stdin.on('error', () => {});
  incoming.on('error', () => backend.stdin.end()).pipe(backend.stdin);
  const chunks: Buffer[] = [];
  backend.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  backend.on('close', () => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf('\r\n\r\n');
    if (end === -1) return void response.writeHead(500).end();
    const lines = output.subarray(0, end).toString().split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      lines.map((line) => line.split(': ') as [string, string]),
    );
    response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
  });
}
