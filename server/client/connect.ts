import { existsSync } from 'node:fs';
import { createConnection } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../shared/refusal';
import type { InitializeResult } from '../../shared/wire';
import { readBuild } from '../home/build-info';
import { errorCode } from '../home/error-code';
import type { ProjectLayout } from '../home/layout';
import { readOptionalFile } from '../home/optional-file';
import type { OpenChannel } from './channel';
import { DaemonClient } from './daemon-client';
import { launchDaemon, type Program } from './launcher';
import type { Project } from './project';
import { installRuntime } from './runtime';
import { verdictOn } from './versions';

const PATIENCE_MS = 30_000;
/** While the lock's holder is starting or stopping, the socket is tried this often. */
const RETRY_MS = 25;
const RELAUNCH_MS = 500;
/** A wait that has a reason is explained after this long, and its cause checked on this often. */
const LONG_WAIT_MS = 3000;

export interface Connected {
  client: DaemonClient;
  daemon: InitializeResult['lazy'];
}

export interface ConnectOptions {
  /** The folder of this client's bundles. */
  bundles: string;
  env: NodeJS.ProcessEnv;
  /** Asked when an older daemon has to go and is busy. */
  mayInterrupt(question: string): Promise<boolean>;
  /** Told once why the daemon is slow to start, if it is and has said why. */
  onWait?(reason: string): void;
  /** Run this rather than the client's own build. */
  program?: Program;
  channel?: OpenChannel;
  /** Ends the attempt, which then rejects, or the connection that it has made. */
  signal?: AbortSignal;
}

/** Connects to the project's daemon, starting or replacing it as needed. */
export async function connectToDaemon(
  project: Project,
  options: ConnectOptions,
): Promise<Connected> {
  const explaining = setInterval(() => {
    const reason = readOptionalFile(project.layout.waitReason);
    if (!reason) return;
    clearInterval(explaining);
    options.onWait?.(reason);
  }, LONG_WAIT_MS);
  try {
    return await reachDaemon(project, options);
  } finally {
    clearInterval(explaining);
  }
}

async function reachDaemon(project: Project, options: ConnectOptions): Promise<Connected> {
  const began = Date.now();
  let deadline = began + PATIENCE_MS;
  const { layout } = project;
  let nextLaunch = 0;
  for (;;) {
    const found = await connectIfRunning(layout, PATIENCE_MS, options);
    if (found !== null) {
      if (await isToBeKept(found, project, options)) return found;
      await found.client.closed;
      nextLaunch = 0;
    } else if (Date.now() > deadline) {
      throw unresponsive(layout);
    } else if (Date.now() < nextLaunch) {
      await delay(RETRY_MS);
    } else {
      const program = options.program ?? {
        node: process.execPath,
        runtime: installRuntime(layout.home, options.bundles),
      };
      const report = await launchDaemon(layout, program, options.env);
      if (report.state === 'failed') throw Refusal.from(report.problem);
      // The lock shows that whoever gave the reason is alive, so one left by a crash holds up nobody.
      const isBusy = report.state === 'lock_taken' && existsSync(layout.waitReason);
      if (isBusy) deadline = Date.now() + PATIENCE_MS;
      const isLong = isBusy && Date.now() - began > LONG_WAIT_MS;
      nextLaunch = Date.now() + (isLong ? LONG_WAIT_MS : RELAUNCH_MS);
    }
  }
}

/** Never starts a daemon. */
export async function connectIfRunning(
  layout: ProjectLayout,
  patienceMs = PATIENCE_MS,
  { channel, signal }: Pick<ConnectOptions, 'channel' | 'signal'> = {},
): Promise<Connected | null> {
  signal?.throwIfAborted();
  const socket = createConnection(layout.socket);
  const failure = await new Promise<Error | null>((resolve) => {
    socket.once('connect', () => resolve(null)).on('error', resolve);
  });
  if (signal?.aborted) socket.destroy();
  signal?.throwIfAborted();
  if (failure !== null) {
    const isAbsent = ['ENOENT', 'ECONNREFUSED', 'ENOTSOCK', 'ECONNRESET', 'EAGAIN'];
    if (isAbsent.includes(errorCode(failure) ?? '')) return null;
    throw new Refusal(
      'daemon_unreachable',
      `lazy cannot open ${layout.socket} (${errorCode(failure) ?? failure.message}).`,
      {
        next: "Check that lazy's home folder belongs to you.",
      },
    );
  }

  const client = new DaemonClient(socket, channel);
  client.closeOnAbort(signal);
  const state = { timedOut: false };
  const timer = setTimeout(() => {
    state.timedOut = true;
    client.close();
  }, patienceMs);
  try {
    // Outside lazy's home, someone else could have made the folder and be listening in it.
    layout.prepareSocketFolder();
    return { client, daemon: await client.initialize() };
  } catch (error) {
    client.close();
    signal?.throwIfAborted();
    if (state.timedOut) throw unresponsive(layout);
    if (error instanceof Refusal && error.code === 'connection_lost') return null;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** If not, the daemon has been told to stop. */
async function isToBeKept(
  { client, daemon }: Connected,
  project: Project,
  options: ConnectOptions,
): Promise<boolean> {
  const own = readBuild(options.bundles);
  const hasMoved = daemon.root !== project.root;
  const verdict = verdictOn(own, daemon);
  if (verdict === 'use' && !hasMoved) return true;

  const stop = (when: 'now' | 'if_idle'): Promise<boolean> =>
    client.call('lazy/daemon/stop', { when, intent: 'restart' }).then(
      ({ stopping }) => stopping,
      // Another client has just stopped it.
      () => true,
    );
  if (await stop(hasMoved ? 'now' : 'if_idle')) return false;
  if (verdict === 'replace_if_idle') return true;

  const facts = `The daemon is lazy ${daemon.version}, too old for this lazy ${own.version}, and it has work running.`;
  const answer = options.mayInterrupt(
    `${facts} Restart it? Interrupted turns resume, and terminals close.`,
  );
  // An editor's question can stay unanswered for good, so it lapses when that daemon goes.
  if (await Promise.race([answer, client.closed.then(() => true)])) return !(await stop('now'));
  client.close();
  throw new Refusal('daemon_outdated', facts, {
    next: 'Restart it. Interrupted turns resume by themselves.',
    command: 'lazy daemon restart',
  });
}

export function recordedPid(layout: ProjectLayout): number | null {
  const pid = Number(readOptionalFile(layout.pidFile));
  return Number.isInteger(pid) && pid > 1 ? pid : null;
}

function unresponsive(layout: ProjectLayout): Refusal {
  const pid = recordedPid(layout);
  const who = pid === null ? 'The daemon' : `The daemon (process ${pid})`;
  return new Refusal('daemon_unresponsive', `${who} does not answer.`, {
    next: 'Restart it. Interrupted turns resume by themselves.',
    command: 'lazy daemon restart',
  });
}
