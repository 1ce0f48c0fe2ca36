import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessRow, ProcessTable } from './process-table';

const POLL_MS = 10;
/** Rounds are counted, not timed, so that a pause in the middle uses none of them up. */
const ROUNDS = 500;

export interface Kinship {
  /** Members carry a mark that starts with this. Null takes in every process but the supervisor. */
  mark: string | null;
  /** A process whose children are members. */
  parent?: number;
  /** A process group that is known to be the family's. */
  group?: number;
  /** A terminal's session, whose processes are members. */
  session?: number;
}

/** Some processes and all their descendants, however those have detached themselves. */
export class Family {
  /** Members are remembered, since ending a parent erases the proof that its child is one. */
  private readonly known = new Set<string>();
  /** Processes that became another user's, as under sudo. */
  private readonly outOfReach = new Set<string>();
  private readonly stopped = new Set<string>();

  constructor(
    private readonly table: ProcessTable,
    private readonly kinship: Kinship,
  ) {}

  hangUp(): void {
    this.signal(this.members(), 'SIGHUP');
  }

  /** Asks the members to end, and after `graceMs` kills those that have not. */
  async end(graceMs: number): Promise<void> {
    let members = this.members();
    this.signal(members, 'SIGTERM');
    for (let waited = 0; waited < graceMs; waited += POLL_MS) {
      if (members.every((member) => member.state === 'stopped')) break;
      await sleep(POLL_MS);
      members = this.members();
    }
    for (let round = 0; members.length > 0 && round < ROUNDS; round++) {
      this.signal(members, 'SIGKILL');
      await sleep(POLL_MS);
      members = this.members();
    }
  }

  /**
   * Resolves once no member can run, to how many there are. It takes rounds, since one may fork as
   * it is stopped.
   */
  async stop(): Promise<number> {
    let wasQuiet = false;
    for (let round = 0; round < ROUNDS; round++) {
      const members = this.members();
      const moving = members.filter(
        (member) =>
          member.state === 'running' ||
          (member.state === 'blocked' && !this.stopped.has(identityOf(member))),
      );
      // A listing is not a snapshot: only a second quiet one rules out a child born meanwhile.
      if (moving.length === 0 && wasQuiet) return members.length;
      wasQuiet = moving.length === 0;
      for (const member of moving) this.stopped.add(identityOf(member));
      this.signal(moving, 'SIGSTOP');
      if (!wasQuiet) await sleep(Math.min(round, POLL_MS));
    }
    throw new Error('some processes would not stop');
  }

  /** Continues what `stop` stopped, and not what was stopped already. */
  resume(): void {
    if (this.stopped.size === 0) return;
    const rows = this.table.list().filter((row) => this.stopped.has(identityOf(row)));
    // Children first, so that a shell with job control never sees its child stopped.
    this.signal(rows.reverse(), 'SIGCONT');
    this.stopped.clear();
  }

  private members(): ProcessRow[] {
    const { mark, parent, group, session } = this.kinship;
    const rows = this.table.list().filter((row) => row.pid !== process.pid && row.pid !== 1);
    const members = new Set(
      rows.filter(
        (row) =>
          mark === null ||
          this.known.has(identityOf(row)) ||
          row.parent === parent ||
          row.group === group ||
          row.session === session ||
          row.hasMark(mark),
      ),
    );
    // Iterating a set also visits what is added on the way. Members live in sessions that were
    // made for them, so whatever shares a process group with one is a member too.
    for (const member of members) {
      this.known.add(identityOf(member));
      for (const row of rows) {
        if (row.parent === member.pid || row.group === member.pid) members.add(row);
      }
    }
    return [...members].filter((member) => !this.outOfReach.has(identityOf(member)));
  }

  private signal(rows: ProcessRow[], signal: NodeJS.Signals): void {
    for (const row of rows) {
      if (!sendSignal(row.pid, signal)) this.outOfReach.add(identityOf(row));
    }
  }
}

/** Whether there was a process, or with a negative id a group, that could be signalled. */
export function sendSignal(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch {
    // It has ended, or is not this user's; neither leaves anything to do.
    return false;
  }
}

function identityOf(row: ProcessRow): string {
  return `${row.pid} ${row.started}`;
}
