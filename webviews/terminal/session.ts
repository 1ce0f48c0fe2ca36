import type { TerminalSize } from '../../shared/link';
import type { ProgressEvent } from '../../shared/progress';
import type { TerminalEnd, TerminalView } from '../../shared/protocol/terminals';
import { type Problem, problemOf } from '../../shared/refusal';
import type { TerminalKind } from '../../shared/terminal';
import { TerminalInput } from '../../shared/terminal-input';
import type { TerminalWish } from '../../shared/webview-messages';
import type { Client } from '../data/bus-client';
import { Cell } from '../data/cell';
import type { Connection } from '../data/connection';
import type { Platform } from '../platform/platform';
import { Display } from './display';

const TITLES: Record<TerminalKind, string> = { shell: 'Shell', pair: 'Pair', chat: 'Chat' };
/** A terminal that is not shown within this time starts at the usual size. */
const SHOWN_WITHIN_MS = 3000;
const USUAL_SIZE = { columns: 80, rows: 24 };
const GAP = '\r\n\x1b[0;2m[lazy] Earlier output was not kept.\x1b[0m\r\n';

export type Phase =
  | { kind: 'starting'; events: readonly ProgressEvent[] }
  | { kind: 'failed'; problem: Problem }
  /** It runs, and this page has not shown it. */
  | { kind: 'unattached' }
  | { kind: 'attached' }
  | { kind: 'reconnecting' }
  | { kind: 'ended'; end: TerminalEnd }
  /** The daemon no longer has it. */
  | { kind: 'gone'; problem: Problem };

export interface SessionCollaborators {
  connection: Connection;
  platform: Platform;
  /** Tells the browser's other tabs that this one now sizes the terminal, and answers for it. */
  claim(terminal: string, size: TerminalSize): void;
}

let sessionCount = 0;

/** One of the daemon's terminals as this page has it, from the click that asks for it. */
export class TerminalSession {
  readonly key = ++sessionCount;
  readonly phase = new Cell<Phase>({ kind: 'unattached' });
  readonly display: Display;
  /** Null until the daemon has opened it. */
  view: TerminalView | null = null;
  private readonly size = new Cell<TerminalSize | null>(null);
  private readonly disposal = new AbortController();
  private input: TerminalInput | null = null;
  private typedAhead: (string | Uint8Array)[] = [];
  private offset = 0;
  private isFollowing = false;
  private isInCharge = true;

  constructor(
    private readonly collaborators: SessionCollaborators,
    readonly task: string,
    readonly wish: TerminalWish,
  ) {
    this.display = new Display(collaborators.platform, {
      onInput: (data) => this.type(data),
      onAnswer: (data) => void (this.isInCharge && this.input?.write(data)),
      onUsed: (size) => this.takeCharge(size),
    });
  }

  get kind(): TerminalKind {
    return this.wish.kind ?? 'shell';
  }

  get title(): string {
    return this.view?.title ?? this.wish.title ?? TITLES[this.kind];
  }

  get isOver(): boolean {
    return ['failed', 'ended', 'gone'].includes(this.phase.value.kind);
  }

  /** Has the daemon open it. After a failure this can be called again. */
  async start(): Promise<void> {
    const { connection } = this.collaborators;
    let events: ProgressEvent[] = [];
    this.phase.set({ kind: 'starting', events });
    this.display.focus();
    try {
      const size = await this.firstSize();
      if (this.disposal.signal.aborted) return;
      this.view = await connection.call(
        'lazy/terminals/open',
        { ...this.wish, task: this.task, size, lifetime: 'detached' },
        (event) => {
          events = [...events.filter(({ kind }) => kind !== 'output'), event];
          this.phase.set({ kind: 'starting', events });
        },
      );
      // It was closed while its container started.
      if (this.disposal.signal.aborted as boolean) await this.close();
      else this.follow();
    } catch (error) {
      this.typedAhead = [];
      this.phase.set({ kind: 'failed', problem: problemOf(error) });
    }
  }

  /** Reads it until it ends, through every lost connection. */
  follow(): void {
    if (this.view === null || this.isFollowing) return;
    this.isFollowing = true;
    void this.readToEnd(this.view.id);
  }

  /** Another tab of the browser is being used for it. */
  yieldTo(size: TerminalSize): void {
    this.isInCharge = false;
    this.display.resize(size);
  }

  /** Ends it in the daemon. Null if the daemon does not have it. */
  async close(): Promise<TerminalEnd | null> {
    if (this.view === null || this.phase.value.kind === 'gone') return null;
    try {
      const params = { terminal: this.view.id };
      return await this.collaborators.connection.call('lazy/terminals/close', params);
    } catch (error) {
      if (problemOf(error).code === 'terminal_gone') return null;
      throw error;
    }
  }

  dispose(): void {
    this.disposal.abort();
    this.display.dispose();
  }

  private async readToEnd(terminal: string): Promise<void> {
    const { connection } = this.collaborators;
    while (!this.disposal.signal.aborted) {
      try {
        const end = await this.read(await connection.client(), terminal);
        this.phase.set({ kind: 'ended', end });
        return;
      } catch (error) {
        const problem = problemOf(error);
        const isLost = problem.code === 'connection_lost' || connection.state.value.kind === 'down';
        this.phase.set(isLost ? { kind: 'reconnecting' } : { kind: 'gone', problem });
        if (!isLost) return;
      } finally {
        this.input = null;
      }
      while (connection.state.value.kind !== 'connected') await nextValue(connection.state);
    }
  }

  private async read(client: Client, terminal: string): Promise<TerminalEnd> {
    const isOwnStart = this.phase.value.kind === 'starting';
    const attached = await client.call('lazy/terminals/attach', { terminal, from: this.offset });
    // Asked now, since a terminal that is closed elsewhere is forgotten as soon as it ends.
    const ended = client.call('lazy/terminals/wait', { terminal });
    const hasGap = attached.from > this.offset;
    // Nobody has answered what a program asked in its first moments.
    const live = isOwnStart ? 0 : attached.live;
    this.offset = attached.from;

    const show = async (): Promise<void> => {
      if (hasGap) await this.display.print(GAP, 'replayed');
      const size = this.isInCharge ? this.size.value : null;
      // A change of size has a full-screen program draw again what was lost.
      if (hasGap && size !== null)
        await client.call('lazy/terminals/resize', {
          terminal,
          size: { ...size, rows: size.rows + 1 },
        });
      this.input = new TerminalInput(terminal, (method, params) => client.call(method, params));
      if (this.isInCharge && this.size.value !== null) this.takeCharge(this.size.value);
      for (const data of this.typedAhead.splice(0)) void this.input.write(data);
      this.phase.set({ kind: 'attached' });
      for await (const bytes of client.read(attached.stream, this.disposal.signal)) {
        const replayed = Math.max(0, live - this.offset);
        this.offset += bytes.length;
        await this.display.print(bytes.subarray(0, replayed), 'replayed');
        await this.display.print(bytes.subarray(replayed), 'live');
      }
    };
    // Both are awaited, so that a new connection never reads beside the old one.
    const [shown] = await Promise.allSettled([show(), ended]);
    if (shown.status === 'rejected') throw shown.reason;
    return ended;
  }

  /** Keys that are pressed without a connection are not kept: they would run unseen, later. */
  private type(data: string | Uint8Array): void {
    if (!this.isInCharge) this.display.fit();
    if (this.input !== null) void this.input.write(data);
    else if (['starting', 'unattached'].includes(this.phase.value.kind)) this.typedAhead.push(data);
  }

  private takeCharge(size: TerminalSize): void {
    this.isInCharge = true;
    this.size.set(size);
    if (this.view === null || this.input === null) return;
    this.input.resize(size);
    this.collaborators.claim(this.view.id, size);
  }

  private async firstSize(): Promise<TerminalSize> {
    if (this.size.value === null) {
      const late = new Promise((resolve) => setTimeout(resolve, SHOWN_WITHIN_MS));
      await Promise.race([nextValue(this.size), late]);
    }
    return this.size.value ?? USUAL_SIZE;
  }
}

function nextValue<Value>(cell: Cell<Value>): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = cell.subscribe(() => {
      unsubscribe();
      resolve();
    });
  });
}
