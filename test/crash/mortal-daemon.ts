import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { connectIfRunning } from '../../server/client/connect';
import type { DaemonClient } from '../../server/client/daemon-client';
import type { ProjectLayout } from '../../server/home/layout';

interface Place {
  layout: ProjectLayout;
  runtime: string;
  env: Record<string, string>;
  query(sql: string): object[];
}

/** `everything` adds the processes that lazy detached, git among them, as a power cut would. */
export const VICTIMS = ['daemon', 'process group', 'everything'] as const;
export type Victim = (typeof VICTIMS)[number];

const HANG_MS = 60_000;
/** The watch on the targets never ends. */
const JOBS = "SELECT kind, waiting_for, attempts FROM jobs WHERE kind != 'watch_targets'";

/** A real daemon that is this process's own child, so that its end is known for certain. */
export class MortalDaemon {
  /** Also resolves if it dies first. */
  readonly ready: Promise<unknown>;
  private readonly exited: Promise<unknown>;
  private readonly child: ChildProcess;
  private readonly clients: DaemonClient[] = [];

  constructor(
    private readonly place: Place,
    { nodeArgs = [] as string[], env = {} } = {},
  ) {
    const { layout, runtime } = place;
    this.child = spawn(process.execPath, [...nodeArgs, join(runtime, 'daemon.mjs'), layout.id], {
      cwd: layout.folder,
      env: { ...place.env, ...env },
      detached: true,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    this.exited = once(this.child, 'exit');
    this.ready = Promise.race([once(this.child.stdout!, 'data'), this.exited]);
  }

  get isAlive() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  async connect() {
    await this.ready;
    const found = await connectIfRunning(this.place.layout);
    if (found === null) throw new Error('The daemon is not there.');
    this.clients.push(found.client);
    return found.client;
  }

  /** `meanwhile` is called for as long as jobs are left. */
  async idleOrDead(meanwhile: () => unknown = () => undefined) {
    await this.ready;
    const deadline = Date.now() + HANG_MS;
    while (this.isAlive) {
      const jobs = this.place.query(JOBS);
      if (jobs.length === 0) return;
      if (Date.now() > deadline) throw new Error(`Jobs never ended: ${JSON.stringify(jobs)}`);
      await meanwhile();
      await Promise.race([delay(40), this.exited]);
    }
  }

  async kill(victim: Victim) {
    const pid = this.child.pid!;
    if (!this.isAlive) return this.stop();
    try {
      if (victim === 'everything') {
        // A stopped parent reaps nothing, so the ids of its children cannot pass to strangers.
        process.kill(pid, 'SIGSTOP');
        for (const group of groupsLedByChildrenOf(pid)) killIfThere(-group);
      }
    } finally {
      // Ctrl-C can end ps, and must not leave a stopped daemon behind.
      killIfThere(victim === 'daemon' ? pid : -pid);
      await this.stop();
    }
  }

  /** An orderly shutdown, if it is still alive. */
  async stop() {
    this.child.kill('SIGTERM');
    await this.exited;
    for (const client of this.clients) client.close();
  }

  get wasKilled() {
    return this.child.signalCode === 'SIGKILL';
  }
}

function groupsLedByChildrenOf(parent: number) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], {
    encoding: 'utf8',
  });
  const rows = table.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return rows.filter(([pid, ppid, pgid]) => ppid === parent && pgid === pid).map(([pid]) => pid);
}

function killIfThere(id: number) {
  try {
    process.kill(id, 'SIGKILL');
  } catch {
    // It had ended by itself.
  }
}
