// A process of its own. It serves git itself, and passes everything else on to the API.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { ACCESS_FILE, type Access, GIT_ENV } from './bare-repository';

export interface FrontDoorSettings {
  folder: string;
  apiPort: number;
}

const GIT_PATH = /^\/([\w-]+\/[\w-]+)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;
const { folder, apiPort } = JSON.parse(process.argv[1]!) as FrontDoorSettings;

/** What git says first to each fetch in version 2. It names no ref, and all have one config. */
let capabilities: Buffer | undefined;

const server = createServer((incoming, response) => {
  const url = new URL(incoming.url!, 'http://127.0.0.1');
  const [, repository] = GIT_PATH.exec(url.pathname) ?? [];
  if (repository === undefined) return passOn(incoming, response);

  const gitDir = join(folder, `${repository}.git`);
  const accessFile = join(gitDir, ACCESS_FILE);
  if (!existsSync(accessFile)) return void response.writeHead(404).end('Repository not found.');
  const access = JSON.parse(readFileSync(accessFile, 'utf8')) as Access;
  if (!access.isReachable) return void response.destroy();
  const offered = secretsIn(incoming.headers.authorization);
  const service = url.href.includes('git-receive-pack') ? 'receive-pack' : 'upload-pack';
  const isOpen = access.isPublic && offered.length === 0 && service === 'upload-pack';
  if (!isOpen && !offered.some((secret) => access.tokens.includes(secret))) {
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' });
    return void response.end('Invalid username or token.');
  }
  serveGit(incoming, response, gitDir, service);
});
// A client on a loaded machine would otherwise race the server to reuse an idle connection.
server.keepAliveTimeout = 0;
server.listen(0, '127.0.0.1', () => console.log((server.address() as AddressInfo).port));
// Its input closes when the test's process ends, in whatever way.
process.stdin.on('close', () => process.exit()).resume();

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

/** Git's smart HTTP. `git http-backend` would do the same with two more processes for each request. */
function serveGit(
  incoming: IncomingMessage,
  response: ServerResponse,
  gitDir: string,
  service: string,
) {
  const isListing = incoming.method === 'GET';
  const protocol = String(incoming.headers['git-protocol'] ?? '');
  const type = `application/x-git-${service}-${isListing ? 'advertisement' : 'result'}`;
  const answer = (body: Buffer) => void response.writeHead(200, { 'content-type': type }).end(body);
  const asksCapabilities = isListing && service === 'upload-pack' && protocol === 'version=2';
  if (asksCapabilities && capabilities) return answer(capabilities);

  const flags = ['--stateless-rpc', ...(isListing ? ['--advertise-refs'] : [])];
  const git = spawn('git', [service, ...flags, gitDir], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: { ...GIT_ENV, GIT_PROTOCOL: protocol },
  });
  // git may answer without reading all of its input.
  git.stdin.on('error', () => {});
  incoming.on('error', () => git.stdin.end());
  const isZipped = incoming.headers['content-encoding'] === 'gzip';
  (isZipped ? incoming.pipe(createGunzip()) : incoming).pipe(git.stdin);

  const chunks: Buffer[] = [];
  if (isListing && !protocol.includes('version=2')) {
    const line = `# service=git-${service}\n`;
    chunks.push(Buffer.from(`${(line.length + 4).toString(16).padStart(4, '0')}${line}0000`));
  }
  git.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  git.on('close', (code) => {
    const body = Buffer.concat(chunks);
    if (asksCapabilities && code === 0) capabilities = body;
    answer(body);
  });
}
