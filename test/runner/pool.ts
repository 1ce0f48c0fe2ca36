import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { logTo } from '../../server/home/log';
import { createEgress } from '../../server/proxy/egress/egress';
import type { Environment, LinkService, RemoteProcess } from '../../server/runner/environment';
import {
  Environments,
  type AcquireRequest,
  type EnvironmentsOptions,
} from '../../server/runner/environments';
import { hostRunner } from '../../server/runner/host-runner';
import type { Launched, LaunchSpec, PreparedRunner } from '../../server/runner/runner';
import type { ProjectId, TaskId } from '../../shared/ids';
import { sandbox } from '../support/sandbox';
import { supervisorBundle } from '../support/supervisor-bundle';

export const TASK = 'task-1' as TaskId;

const notFound: LinkService = async ({ response }) => void response.writeHead(404).end();

export type PoolOptions = Partial<Omit<EnvironmentsOptions, 'services'>> & {
  model?: LinkService;
  mcp?: LinkService;
  hostEnv?: Record<string, string>;
};

/** A pool on the host runner, with folders of its own, that is emptied when the test ends. */
export async function hostPool({ model, mcp, hostEnv, ...options }: PoolOptions = {}) {
  const { folder, env } = sandbox();
  const spec: LaunchSpec = {
    project: 'project-1' as ProjectId,
    task: TASK,
    purpose: 'agent',
    worktree: join(folder, 'work tree'),
    home: join(folder, 'agent-home'),
    cache: join(folder, 'cache'),
    supervisor: supervisorBundle(),
    gitMounts: [],
  };
  for (const path of [spec.worktree, spec.home, spec.cache]) mkdirSync(path);

  const logged: string[] = [];
  const pool = new Environments({
    services: { model: model ?? notFound, mcp: mcp ?? notFound },
    egress: createEgress({ allowlist: () => ['nothing.test'], env: {}, audit: () => {} }),
    log: logTo((line) => logged.push(line)),
    ...options,
  });
  onTestFinished(() => pool.destroyAll());

  const { signal } = new AbortController();
  const host = await hostRunner({ env: { ...env, ...hostEnv } }).prepare(() => {}, signal);
  const launches: Launched[] = [];

  /** The host runner, with some of what it launches replaced. */
  const runnerWith = (
    change: (launched: Launched) => Partial<Launched> = () => ({}),
  ): PreparedRunner => ({
    fingerprint: host.fingerprint,
    async launch(launchSpec) {
      const launched = await host.launch(launchSpec);
      launches.push(launched);
      return { ...launched, ...change(launched) };
    },
  });

  const acquire = (request: Partial<AcquireRequest> = {}) =>
    pool.acquire({
      task: TASK,
      runner: runnerWith(),
      network: 'none',
      idleTimeoutMs: 600_000,
      spec: async () => spec,
      signal,
      ...request,
    });

  return { pool, acquire, runnerWith, launches, spec, folder, env, logged };
}

export async function hostEnvironment(options: PoolOptions = {}) {
  const fixture = await hostPool(options);
  return { ...fixture, ...(await fixture.acquire()) };
}

export async function outcomeOf(process: RemoteProcess) {
  const [stdout, stderr, exit] = await Promise.all([
    text(process.stdout),
    text(process.stderr),
    process.exited,
  ]);
  return { stdout, stderr, exit };
}

export async function runShell(
  environment: Environment,
  script: string,
  env: Record<string, string> = {},
) {
  return outcomeOf(await environment.spawn({ command: ['sh', '-c', script], env }));
}

/** Starts a script, and resolves once it has printed its first line, to the pids on that line. */
export async function startShell(environment: Environment, script: string) {
  const process = await environment.spawn({ command: ['sh', '-c', script] });
  process.stderr.resume();
  const line = await new Promise<string>((resolve) => {
    let seen = '';
    process.stdout.on('data', (chunk) => {
      seen += chunk;
      if (seen.includes('\n')) resolve(seen.split('\n')[0]);
    });
  });
  return { process, pids: line.split(' ').map(Number) };
}

export async function supervisorPid(environment: Environment) {
  return Number((await runShell(environment, 'echo $PPID')).stdout);
}

export function stateOf(pid: number): 'gone' | 'stopped' | 'running' {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  const letter = state.stdout.trim().charAt(0);
  if (letter === '' || letter === 'Z') return 'gone';
  return letter === 'T' ? 'stopped' : 'running';
}

/** A shell command that leaves an orphan in a session of its own, and prints its pid. */
export function detach(options = '') {
  const start = `require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore', ${options} })`;
  return `node -e "const child = ${start}; child.unref(); console.log(String(child.pid))"`;
}
