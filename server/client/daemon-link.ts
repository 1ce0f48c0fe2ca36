import { basename, dirname } from 'node:path';
import { type Problem, problemOf, Refusal } from '../../shared/refusal';
import { readBuild } from '../home/build-info';
import type { Log } from '../home/log';
import {
  type Connected,
  connectIfRunning,
  type ConnectOptions,
  connectToDaemon,
  recordedPid,
} from './connect';
import type { DaemonClient } from './daemon-client';
import { locateProject, type Project } from './project';
import { restartDaemon } from './restart-daemon';
import { retryDelay, STEADY_MS } from './retry-policy';
import { stopDaemon } from './stop-daemon';
import { verdictOn } from './versions';
import { watchFolder } from './watch-folder';

/** A daemon that someone stopped is `down`, with the code `daemon_stopped`. */
export type ConnectionState =
  | { kind: 'connecting' }
  | { kind: 'connected' }
  | { kind: 'down'; problem: Problem };

export interface LinkOptions extends ConnectOptions {
  log: Log;
  /** Runs on each new connection, before anyone else is given it. */
  prepare(client: DaemonClient): Promise<void>;
  onState(state: ConnectionState): void;
}

type Attempt = ConnectOptions & { signal: AbortSignal };

const STOPPED: Problem = {
  code: 'daemon_stopped',
  message: 'The daemon has been stopped.',
  remedy: {
    next: 'Start it. Interrupted turns resume by themselves.',
    command: 'lazy daemon start',
  },
};
export const DIED: Problem = {
  code: 'connection_lost',
  message: 'The connection to the daemon was lost.',
  remedy: { next: 'Start it again. Unfinished work carries on.', command: 'lazy daemon start' },
};

/**
 * Keeps a long-lived client connected. It starts a daemon that died, with back-off, and leaves alone
 * one that was stopped. Either way it attaches as soon as another client starts one.
 */
export class DaemonLink {
  state: ConnectionState = { kind: 'connecting' };
  private current: DaemonClient | null = null;
  private steps = Promise.resolve();
  private failures = 0;
  private retry: NodeJS.Timeout | undefined;
  private stopWatching: (() => void) | null = null;
  /** Aborting it ends the connection, or the attempts at one. */
  private era = new AbortController();
  private isDisposed = false;

  constructor(
    private project: Project,
    private readonly options: LinkOptions,
  ) {}

  /** Waits for an attempt that is under way, and never begins one. */
  async client(): Promise<DaemonClient> {
    // A restart may take the place of the attempt that this began to wait for.
    for (let awaited; this.current === null && awaited !== this.steps;) {
      await (awaited = this.steps);
    }
    if (this.current !== null) return this.current;
    throw Refusal.from(this.state.kind === 'down' ? this.state.problem : DIED);
  }

  /** Connects, starting the daemon if need be. The outcome is in `state`. */
  start(): Promise<void> {
    return this.step(async (options) => {
      if (this.current !== null) return;
      this.failures = 0;
      this.enter({ kind: 'connecting' });
      await this.adopt(await connectToDaemon(this.locate(), options), options);
    });
  }

  /** Like `stop`, it does not wait for an attempt on a daemon that hangs. */
  restart(replace = restartDaemon): Promise<void> {
    this.letGo();
    return this.step(async (options) => {
      this.failures = 0;
      this.enter({ kind: 'connecting' });
      await this.adopt(await replace(this.locate(), options), options);
    });
  }

  stop(): Promise<void> {
    this.letGo();
    return this.step(async () => {
      await stopDaemon(this.project.layout);
      this.goDown(STOPPED);
    });
  }

  /** The daemon and its work go on. */
  dispose(): void {
    this.isDisposed = true;
    this.letGo();
  }

  /** One at a time, so that two attempts never race to connect. */
  private step(work: (options: Attempt) => Promise<void>): Promise<void> {
    const { signal } = this.era;
    return (this.steps = this.steps
      .then(() =>
        signal.aborted || this.isDisposed ? undefined : work({ ...this.options, signal }),
      )
      .catch((error: unknown) => {
        if (signal.aborted) return;
        if (!(error instanceof Refusal)) this.options.log.error('Connecting failed', error);
        this.fail(problemOf(error));
      }));
  }

  /** Looks again, since this writes the project's record back if its state folder was deleted. */
  private locate(): Project {
    if (process.platform === 'win32') {
      throw new Refusal('unsupported_platform', 'On Windows, lazy runs in WSL.', {
        next: 'Open the repository in a WSL window.',
      });
    }
    return (this.project = locateProject(this.project.layout.home, this.project.root, 'adopt'));
  }

  private async adopt({ client, daemon }: Connected, { signal }: Attempt): Promise<void> {
    try {
      signal.throwIfAborted();
      await this.options.prepare(client);
      signal.throwIfAborted();
    } catch (error) {
      client.close();
      throw error;
    }
    const since = Date.now();
    this.current = client;
    this.options.log.info(`Connected to lazy ${daemon.version}, process ${daemon.pid}.`);
    this.enter({ kind: 'connected' });
    void client.closed.then(() => {
      if (this.current !== client) return;
      this.current = null;
      if (Date.now() - since > STEADY_MS) this.failures = 0;
      if (this.wasStopped()) this.goDown(STOPPED);
      else this.fail(DIED);
    });
  }

  /** A daemon that shuts down removes its pid file before it hangs up, and one that dies cannot. */
  private wasStopped(): boolean {
    return recordedPid(this.project.layout) === null;
  }

  private fail(problem: Problem): void {
    const delay = retryDelay(problem, this.failures);
    this.failures += 1;
    this.goDown(problem);
    if (delay === null || this.isDisposed) return;
    this.options.log.info(`Trying again in ${delay / 1000} s.`);
    this.retry = setTimeout(
      () => void this.step((options) => this.recover(problem, options)),
      delay,
    );
  }

  private async recover(problem: Problem, options: Attempt): Promise<void> {
    if (this.current !== null || this.state.kind !== 'down' || this.state.problem !== problem)
      return;
    if (problem.code === DIED.code && this.wasStopped()) this.goDown(STOPPED);
    else await this.adopt(await connectToDaemon(this.locate(), options), options);
  }

  private goDown(problem: Problem): void {
    if (this.isDisposed) return;
    const { log } = this.options;
    const { socket } = this.project.layout;
    const attach = (): void => void this.step((options) => this.attach(options));
    log.info(problem.message);
    this.enter({ kind: 'down', problem });
    this.stopWatching = watchFolder(dirname(socket), [basename(socket)], {
      onChange: attach,
      onError: (error) => log.error('The socket cannot be watched', error),
    });
    // A restart may have been quicker than the watcher.
    if (problem === STOPPED) attach();
  }

  /** Joins a daemon that another client started, and replaces it only if it is too old to talk to. */
  private async attach(options: Attempt): Promise<void> {
    if (this.current !== null) return;
    const found = await connectIfRunning(this.project.layout, undefined, options);
    if (found === null) return;
    if (verdictOn(readBuild(this.options.bundles), found.daemon) !== 'replace') {
      return this.adopt(found, options);
    }
    found.client.close();
    await this.adopt(await connectToDaemon(this.locate(), options), options);
  }

  private enter(state: ConnectionState): void {
    this.stopWaiting();
    this.state = state;
    this.options.onState(state);
  }

  private stopWaiting(): void {
    clearTimeout(this.retry);
    this.stopWatching?.();
    this.stopWatching = null;
  }

  private letGo(): void {
    this.stopWaiting();
    this.current = null;
    this.era.abort();
    this.era = new AbortController();
  }
}
