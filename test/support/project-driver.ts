// Nothing here imports vitest, so that scripts and the extension-host suite can use it.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { runningDaemons } from '../../server/client/all-daemons';
import { connectToDaemon } from '../../server/client/connect';
import { locateProject } from '../../server/client/project';
import { stopDaemon } from '../../server/client/stop-daemon';
import { type Sandbox, writeFiles } from './sandbox-folder';
import { shellAgent } from './shell-agent';

export type Config = Record<string, Record<string, unknown> | Record<string, unknown>[]>;

export interface Command {
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
}

export interface DriverSetting {
  repository: ReturnType<Sandbox['repository']>;
  env: Record<string, string>;
  bundles: string;
  /** What `configure` lays its tables over. */
  defaults: Config;
  /** Is given what has to be undone when the test ends. */
  onEnd(undo: () => void): void;
  /** Runs the commands of `text`, `lazy` and `refusal`, which otherwise get a process each. */
  runInHost?(command: Command): Promise<Outcome>;
}

/** A shell agent on the host runner, and nothing that starts by itself. */
export function quietConfig(agent: string): Config {
  return {
    agent: { agent_id: 'script' },
    agents: { script: shellAgent(agent) },
    runner: { type: 'host' },
    review: { mode: 'off' },
    daemon: { auto_sync: 'off' },
    // Daemons that all want one port would take it from each other across a restart.
    server: { port: 0 },
  };
}

export async function stopDaemons(home: string) {
  for (const { layout } of await runningDaemons(home)) await stopDaemon(layout);
}

/** Drives a repository through the built CLI and a real daemon. */
export function driveProject(setting: DriverSetting) {
  const { repository, env, onEnd } = setting;
  const { root } = repository;
  const cli = join(setting.bundles, 'cli.js');

  let tables = setting.defaults;
  function configure(changes: Config) {
    for (const [name, keys] of Object.entries(changes)) {
      tables = { ...tables, [name]: Array.isArray(keys) ? keys : { ...tables[name], ...keys } };
    }
    writeFiles(root, { 'lazy.toml': stringify(tables) });
  }

  /** Writes lazy.toml afresh from the defaults, and keeps it out of git. */
  function resetConfig(changes: Config = {}) {
    tables = setting.defaults;
    writeFiles(root, { '.git/info/exclude': 'lazy.toml\n' });
    configure(changes);
  }

  function run(args: string[], { input = '' as string | Buffer, cwd = root, extraEnv = {} } = {}) {
    return new Promise<Outcome>((done) => {
      const child = execFile(
        process.execPath,
        [cli, ...args],
        { cwd, env: { ...env, ...extraEnv }, maxBuffer: 2 ** 28 },
        (_error, stdout, stderr) => done({ code: child.exitCode ?? -1, stdout, stderr }),
      );
      // A command that takes no input may have exited already.
      child.stdin!.on('error', () => undefined).end(input);
    });
  }

  const runQuickly = (args: string[]) => setting.runInHost?.({ args, cwd: root, env }) ?? run(args);

  /** What a command that has to succeed prints. */
  async function text(...args: string[]) {
    const { code, stdout, stderr } = await runQuickly(args);
    if (code !== 0) throw new Error(`lazy ${args.join(' ')} exited ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  const lazy = async (...args: string[]) => JSON.parse(await text(...args, '--json'));

  /** The error of a command that has to be refused. */
  async function refusal(...args: string[]) {
    const { code, stdout } = await runQuickly([...args, '--json']);
    if (code !== 1) throw new Error(`lazy ${args.join(' ')} exited ${code}:\n${stdout}`);
    return JSON.parse(stdout).error;
  }

  const located = () => locateProject(env.LAZY_HOME, root, 'adopt');

  return {
    ...repository,
    env,
    configure,
    resetConfig,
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
    async connect(bundles = setting.bundles) {
      const mayInterrupt = async () => false;
      const found = await connectToDaemon(located(), { bundles, env, mayInterrupt });
      onEnd(() => found.client.close());
      return found.client;
    },

    /** A command that goes on running, and is ended when the test ends. */
    background(...args: string[]) {
      const child = spawn(process.execPath, [cli, ...args], { cwd: root, env, stdio: 'pipe' });
      const output = { stdout: '', stderr: '' };
      child.stdin.end();
      child.stdout.on('data', (chunk) => (output.stdout += chunk));
      child.stderr.on('data', (chunk) => (output.stderr += chunk));
      const exited = new Promise<number | null>((done) => child.once('close', done));
      onEnd(() => void child.kill());
      return { child, output, exited };
    },

    async killDaemon(knownPid?: number) {
      const pid = knownPid ?? (await lazy('daemon', 'status')).pid;
      process.kill(pid, 'SIGKILL');
      while (isRunning(pid)) await new Promise((done) => setTimeout(done, 10));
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
