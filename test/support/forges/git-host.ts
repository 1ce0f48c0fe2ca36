import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { ApiCall, ApiReply, Dialect } from './git-host/dialect';
import { Faults } from './git-host/faults';
import type { FrontDoorSettings } from './git-host/front-door';
import { HostedRepository } from './git-host/hosted-repository';
import type { TestForge } from './test-forge';

/** What the stand-ins share: real repositories over smart HTTP, and an API in some forge's dialect. */
export interface GitHost extends TestForge {
  origin: string;
  repositories: HostedRepository[];
  newRepository(options?: { isPublic?: boolean }): Promise<HostedRepository>;
  faults: Faults;
  /** Every call to the API so far, with the status that it got. */
  calls: (ApiCall & { status?: number })[];
  /** Throws what the dialect has thrown since the last time. `stop` does so too. */
  assertNoErrors(): void;
}

export async function startGitHost(dialect: Dialect): Promise<GitHost> {
  const folder = mkdtempSync(join(tmpdir(), 'lazy-forge-'));
  const errors: unknown[] = [];
  const api = createServer((request, response) => {
    serve(request, response).catch((error) => {
      // A client that was killed in the middle of its request is no fault of the dialect's.
      if (request.complete) errors.push(error);
      response.writeHead(500).end(String(error));
    });
  });
  // The front door would otherwise race the server to reuse an idle connection.
  api.keepAliveTimeout = 0;
  await once(api.listen(0, '127.0.0.1'), 'listening');
  const door = await openFrontDoor({ folder, apiPort: (api.address() as AddressInfo).port });

  const host: GitHost = {
    kind: dialect.kind,
    origin: door.origin,
    repositories: [],
    faults: new Faults(),
    calls: [],
    newRepository({ isPublic = false } = {}) {
      const id = host.repositories.length + 1;
      const repository = new HostedRepository(dialect, door.origin, folder, id, isPublic);
      host.repositories.push(repository);
      return Promise.resolve(repository);
    },
    assertNoErrors() {
      const found = errors.splice(0);
      if (found.length > 0) throw new Error(found.map(String).join('\n'), { cause: found[0] });
    },
    async stop() {
      await door.close();
      api.closeAllConnections();
      api.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
      host.assertNoErrors();
    },
  };

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    const call: GitHost['calls'][number] = {
      method: request.method!,
      url: new URL(request.url!, door.origin),
      headers: request.headers,
      body: body === '' ? undefined : JSON.parse(body),
    };
    host.calls.push(call);
    const reply = await host.faults.around(call, () => dialect.answer(call, host));
    if (reply === 'drop') response.destroy();
    else call.status = send(call, reply, response);
  }

  return host;
}

function send(call: ApiCall, reply: ApiReply, response: ServerResponse) {
  const isText = typeof reply.body === 'string';
  const body = isText ? (reply.body as string) : (JSON.stringify(reply.body) ?? '');
  const type = `${isText ? 'text/plain' : 'application/json'}; charset=utf-8`;
  const headers: Record<string, string> = { 'content-type': type, ...reply.headers };
  if (call.method === 'GET' && reply.status === 200) {
    headers.etag = `W/"${createHash('sha1').update(body).digest('hex')}"`;
    if (call.headers['if-none-match'] === headers.etag) {
      response.writeHead(304, { ...reply.headers, etag: headers.etag }).end();
      return 304;
    }
  }
  response.writeHead(reply.status, headers).end(body);
  return reply.status;
}

/**
 * Tests run git synchronously, so it has to be served from elsewhere. A small process also starts
 * git at a fraction of the cost that a thread of the tests' large one would have.
 */
async function openFrontDoor(settings: FrontDoorSettings) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('git-host/front-door.ts', import.meta.url))],
    bundle: true,
    platform: 'node',
    write: false,
  });
  const door = spawn(process.execPath, ['--eval', outputFiles[0]!.text, JSON.stringify(settings)], {
    env: {},
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(door, 'exit');
  const [port] = (await once(createInterface(door.stdout), 'line')) as [string];
  return {
    origin: `http://127.0.0.1:${port}`,
    async close() {
      door.stdin.destroy();
      await ended;
    },
  };
}
