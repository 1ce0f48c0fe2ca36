import { execFile, execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'smol-toml';
import { onTestFinished } from 'vitest';
import { runningDaemons } from '../../server/client/all-daemons';
import { connectToDaemon } from '../../server/client/connect';
import { locateProject } from '../../server/client/project';
import { stopDaemon } from '../../server/client/stop-daemon';
import { engine } from './engine';
import { sandbox, writeFiles } from './sandbox';

export const BUNDLES = resolve(import.meta.dirname, '../../dist');
export const CLI = join(BUNDLES, 'cli.js');

/**
 * What every scripted agent starts with. `$prompt` is the prompt, `$turn` counts the task's runs,
 * `commit MESSAGE` commits everything, and `await_file NAME` waits for a file in the agent's home.
 * A nudge gets no answer, and is not counted, unless the profile's env sets TAKES_NUDGES.
 */
const AGENT_PRELUDE = `set -e
prompt=$(cat)
[ "$LAZY_TURN_KIND" != nudge ] || [ -n "$TAKES_NUDGES" ] || exit 0
echo >> "$HOME/runs"; turn=$(grep -c '' "$HOME/runs")
printf '%s\\n' "$prompt" > "$HOME/prompt-$turn"
commit() { lazy-agent call lazy_commit "{\\"message\\": \\"$1\\"}" > /dev/null; }
await_file() { until [ -e "$HOME/$1" ]; do sleep 0.05; done; }
`;

export const ADDS_C = 'echo "turn $turn" >> c; commit "Add to c"; echo "Wrote c."';

type Config = Record<string, Record<string, unknown>>;

export interface ProjectOptions {
  /** The shell script that is the default agent. */
  agent?: string;
  runner?: 'host' | 'docker';
  /** Tables of lazy.toml, laid over the defaults. Null writes no file. */
  config?: Config | null;
  repository?: Parameters<ReturnType<typeof sandbox>['repository']>[0];
  env?: Record<string, string>;
}

export function shellAgent(script: string, extra: object = {}) {
  return { harness: 'command', command: ['sh', '-c', AGENT_PRELUDE + script], ...extra };
}

/** A repository that is driven through the built CLI and a real daemon, for the current test. */
export function project(options: ProjectOptions = {}) {
  const { agent = ADDS_C, runner = 'host' } = options;
  const box = sandbox();
  const repository = box.repository(options.repository);
  const { root } = repository;
  const env: Record<string, string> = {
    ...box.env,
    // Without this a daemon would look for the machine's own engine.
    DOCKER_HOST: runner === 'docker' ? engine().host : `unix://${box.folder}/no-engine.sock`,
    ...options.env,
  };
  onTestFinished(async () => {
    for (const { layout } of await runningDaemons(env.LAZY_HOME)) await stopDaemon(layout);
  });

  let tables: Config = {
    agent: { agent_id: 'script' },
    agents: { script: shellAgent(agent) },
    runner: { type: runner },
    review: { mode: 'off' },
    daemon: { auto_sync: 'off' },
    ...(runner === 'docker' && { docker: { image: engine().image } }),
  };
  function configure(changes: Config) {
    for (const [name, keys] of Object.entries(changes)) {
      tables = { ...tables, [name]: { ...tables[name], ...keys } };
    }
    writeFiles(root, { 'lazy.toml': stringify(tables) });
  }
  if (options.config !== null) {
    writeFiles(root, { '.git/info/exclude': 'lazy.toml\n' });
    configure(options.config ?? {});
  }

  function run(args: string[], { input = '' as string | Buffer, cwd = root, extraEnv = {} } = {}) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((done) => {
      const child = execFile(
        process.execPath,
        [CLI, ...args],
        { cwd, env: { ...env, ...extraEnv }, maxBuffer: 2 ** 28 },
        (_error, stdout, stderr) => done({ code: child.exitCode ?? -1, stdout, stderr }),
      );
      // A command that takes no input may have exited already.
      child.stdin!.on('error', () => undefined).end(input);
    });
  }

  /** What a command that has to succeed prints. */
  async function text(...args: string[]) {
    const { code, stdout, stderr } = await run(args);
    if (code !== 0) throw new Error(`lazy ${args.join(' ')} exited ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  const lazy = async (...args: string[]) => JSON.parse(await text(...args, '--json'));

  /** The error of a command that has to be refused. */
  async function refusal(...args: string[]) {
    const { code, stdout } = await run([...args, '--json']);
    if (code !== 1) throw new Error(`lazy ${args.join(' ')} exited ${code}:\n${stdout}`);
    return JSON.parse(stdout).error;
  }

  const located = () => locateProject(env.LAZY_HOME, root, 'adopt');

  return {
    ...repository,
    box,
    env,
    configure,
    run,
    text,
    lazy,
    refusal,
    layout: () => located().layout,

    /** Starts a task and returns it without waiting. */
    start: (code: string, ...more: string[]) =>
      lazy('start', '--code', code, '--goal', `Do ${code}`, ...more),

    /** Starts a task, and returns all of it once it needs a person. */
    async work(code: string, ...more: string[]) {
      await this.start(code, ...more);
      return this.settled(code);
    },

    async settled(code: string) {
      await lazy('wait', code);
      return lazy('show', code);
    },

    /** A file in an agent's home. */
    homeFile: (task: { id: string }, name: string) =>
      join(located().layout.taskFolder(task.id as never), 'home', name),

    /** What a scripted agent was sent on its nth run. */
    prompt(task: { id: string }, run: number) {
      return readFileSync(this.homeFile(task, `prompt-${run}`), 'utf8');
    },

    /** Lets an agent that is in `await_file NAME` go on. */
    release(task: { id: string }, name: string) {
      writeFiles('/', { [this.homeFile(task, name)]: '' });
    },

    /** A protocol client, which is closed when the test ends. */
    async connect(bundles = BUNDLES) {
      const mayInterrupt = async () => false;
      const found = await connectToDaemon(located(), { bundles, env, mayInterrupt });
      onTestFinished(() => found.client.close());
      return found.client;
    },

    /** A command that goes on running, and is ended when the test ends. */
    background(...args: string[]) {
      const child = spawn(process.execPath, [CLI, ...args], { cwd: root, env, stdio: 'pipe' });
      const output = { stdout: '', stderr: '' };
      child.stdin.end();
      child.stdout.on('data', (chunk) => (output.stdout += chunk));
      child.stderr.on('data', (chunk) => (output.stderr += chunk));
      const exited = new Promise<number | null>((done) => child.once('close', done));
      onTestFinished(() => void child.kill());
      return { child, output, exited };
    },

    async killDaemon(knownPid?: number) {
      const pid = knownPid ?? (await lazy('daemon', 'status')).pid;
      process.kill(pid, 'SIGKILL');
      while (isRunning(pid)) await new Promise((done) => setTimeout(done, 10));
    },

    /** The ids of the project's containers, in any state. */
    async containers() {
      const { id } = located().layout;
      const all = await engine().docker.listContainers({ all: true });
      return all.filter(({ Labels }) => Object.values(Labels).includes(id)).map(({ Id }) => Id);
    },
  };
}

/** A process that has ended but has not been reaped does not count. */
export function isRunning(pid: number) {
  try {
    const state = execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
    return !state.trim().startsWith('Z');
  } catch {
    // ps exits 1 when there is no such process.
    return false;
  }
}

/** A file's text, or '' until it is there. For `expect.poll`. */
export function textOf(path: string) {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}
