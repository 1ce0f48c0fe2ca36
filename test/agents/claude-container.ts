import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { claudeCode } from '../../server/agents/claude-code/claude-code';
import type { TurnLaunch } from '../../server/agents/harness';
import { logTo } from '../../server/home/log';
import type { Credential } from '../../server/proxy/credentials';
import { TurnGrants } from '../../server/proxy/grants';
import { defaultConfig } from '../../server/config/schema';
import { createModelProxy } from '../../server/proxy/model-proxy';
import { Traffic } from '../../server/proxy/traffic';
import { dockerRunner } from '../../server/runner/docker/docker-runner';
import type { LinkService } from '../../server/runner/environment';
import { Environments } from '../../server/runner/environments';
import type { ProjectId, TaskId } from '../../shared/ids';
import { engine } from '../support/engine';
import { sandbox } from '../support/sandbox';
import { scriptedModel, type Step } from '../support/scripted-model';
import { supervisorBundle } from '../support/supervisor-bundle';
import { turnLaunch } from './turn-launch';

export const API_KEY: Credential = { kind: 'api_key', secret: 'sk-ant-api03-made-up-real-key' };
export const OAUTH: Credential = { kind: 'oauth', secret: 'sk-ant-oat01-made-up-real-token' };

type TurnOptions = Partial<TurnLaunch> & { credential?: Credential | null };

/** The real Claude Code in a container with no network, behind the real link and proxy. */
export async function claudeInContainer({
  files = { a: 'a\n' } as Record<string, string>,
  mcp = 'working' as 'working' | 'broken',
} = {}) {
  const box = sandbox();
  const { root: worktree } = box.repository({ files });
  const model = await scriptedModel();
  const grants = new TurnGrants();
  const log = logTo(() => undefined);
  const commits: string[] = [];
  const [project, task] = [randomUUID() as ProjectId, randomUUID() as TaskId];
  const [home, cache, stateDir] = ['agent-home', 'cache', 'state'].map((name) => {
    mkdirSync(join(box.folder, name));
    return join(box.folder, name);
  });

  const environments = new Environments({
    services: {
      model: createModelProxy({
        grants,
        traffic: new Traffic(log),
        policy: () => defaultConfig().proxy.policy,
        env: {},
        log,
      }),
      mcp: mcpService(mcp === 'working' ? grants : new TurnGrants(), commits),
    },
    egress: () => Promise.reject(new Error('This container has no way out.')),
    log,
  });
  onTestFinished(() => environments.destroyAll());
  const { signal } = new AbortController();
  const runner = await dockerRunner({
    type: 'docker',
    env: { ...box.env, DOCKER_HOST: engine().host },
    projectRoot: worktree,
    projectId: project,
    version: '0.0.0',
    stateDir,
    network: 'none',
    image: engine().image,
    dockerfile: 'Dockerfile.lazy',
    buildArgs: {},
    memoryBytes: null,
    cpus: null,
    pids: 4096,
    runArgs: [],
    mounts: [],
    sidecars: [],
    guardedPaths: [],
  }).prepare(() => undefined, signal);
  const supervisor = supervisorBundle();
  const { environment } = await environments.acquire({
    task,
    runner,
    network: 'none',
    idleTimeoutMs: 600_000,
    signal,
    spec: () =>
      Promise.resolve({
        project,
        task,
        purpose: 'agent',
        worktree,
        home,
        cache,
        supervisor,
        gitMounts: [],
      }),
  });

  /** Runs one turn as the daemon does, with these steps added to the model's script. */
  async function turn(steps: Step[], { credential = API_KEY, ...launch }: TurnOptions = {}) {
    model.push(...steps);
    const firstRequest = model.requests.length;
    const grant = grants.issue({
      payer: null,
      environment: environment.id,
      task,
      turn: 1,
      upstream: {
        profile: 'claude-code',
        endpoint: model.url,
        credential,
        credentialName: 'anthropic',
        fallbacks: [],
        timeoutMs: 60_000,
      },
      onActivity: () => undefined,
    });
    const run = await claudeCode.prepare(
      turnLaunch({ token: grant.token, modelAccess: grant.modelAccess, environment, ...launch }),
    );

    const agent = await environment.spawn(run.request);
    const stderr = text(agent.stderr);
    let session: string | null = null;
    let output = '';
    for await (const chunk of agent.stdout.setEncoding('utf8')) {
      for (const event of run.read(chunk)) {
        if (event.kind === 'session') session = event.id;
        else if (event.kind === 'output') output += event.text;
        else void agent.kill();
      }
    }
    const exit = await agent.exited;
    if (exit.kind !== 'exited' && exit.kind !== 'signalled') throw new Error(exit.kind);
    const result = run.finish({
      exit,
      stderrTail: await stderr,
      upstreamFailure: grant.lastFailure(),
    });
    grant.revoke();
    const requests = model.requests.slice(firstRequest);
    /** Everything that the model was told in the turn's last request. */
    const told = JSON.stringify(requests.at(-1)?.body ?? null);
    return { ...result, session, output, requests, told };
  }

  return { turn, model, commits, worktree, home };
}

function mcpService(grants: TurnGrants, commits: string[]): LinkService {
  return async ({ environment, request, response }) => {
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    const body = await text(request);
    if (grants.find(environment, token) === null) return void response.writeHead(500).end();
    if (request.method !== 'POST') return void response.writeHead(405).end();

    const server = new McpServer({ name: 'lazy', version: '0.0.0' });
    const tool = { description: 'Commits the changes.', inputSchema: { message: z.string() } };
    server.registerTool('lazy_commit', tool, ({ message }) => {
      commits.push(message);
      return { content: [{ type: 'text', text: 'Committed.' }] };
    });
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    const headers = { accept: request.headers.accept ?? '', 'content-type': 'application/json' };
    const answer = await transport.handleRequest(
      new Request('http://127.0.0.1/mcp', { method: 'POST', headers, body }),
    );
    response
      .writeHead(answer.status, { 'content-type': 'application/json' })
      .end(await answer.text());
    await server.close();
  };
}
