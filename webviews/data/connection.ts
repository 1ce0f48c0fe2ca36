import type { Changes } from '../../shared/changes';
import type { ReportProgress } from '../../shared/progress';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import { type Problem, Refusal } from '../../shared/refusal';
import type { InitializeResult } from '../../shared/wire';
import type { Platform } from '../platform/platform';
import { type Client, openClient } from './bus-client';
import { Cell } from './cell';

const RETRY_MS = [250, 500, 1000, 2000, 3000];

const LOST: Problem = {
  code: 'connection_lost',
  message: 'The connection to the daemon was lost.',
  remedy: {
    next: 'This page reconnects by itself once the daemon runs.',
    command: 'lazy daemon start',
  },
};

const ANOTHER_MEMBER: Problem = {
  code: 'another_member',
  message: 'Someone else has signed in since this page was opened.',
  remedy: { next: 'Open the page again.' },
};

export type ConnectionState =
  | { kind: 'connecting' }
  | { kind: 'connected' }
  | { kind: 'down'; problem: Problem };

/** Keeps the page connected. Every failure of a call is a `Refusal`. */
export class Connection {
  readonly state = new Cell<ConnectionState>({ kind: 'connecting' });
  /** The daemon that answered last. */
  readonly about = new Cell<InitializeResult['lazy'] | null>(null);
  private current: Client | null = null;
  private failures = 0;
  private readonly listeners = new Set<(changes: Changes) => void>();

  constructor(private readonly platform: Platform) {
    this.open();
  }

  /** Waits for the first connection, but not for a lost one. */
  async client(): Promise<Client> {
    if (this.state.value.kind === 'connecting') {
      let unsubscribe = (): void => undefined;
      await new Promise<void>((resolve) => (unsubscribe = this.state.subscribe(resolve)));
      unsubscribe();
    }
    if (this.current !== null) return this.current;
    throw Refusal.from(this.state.value.kind === 'down' ? this.state.value.problem : LOST);
  }

  async call<Name extends MethodName>(
    method: Name,
    params: Input<Name>,
    progress?: ReportProgress,
  ): Promise<Result<Name>> {
    return (await this.client()).call(method, params, progress);
  }

  /** The whole of a stream that a call has opened. */
  async download(stream: string, type = ''): Promise<Blob> {
    const parts: BlobPart[] = [];
    for await (const bytes of (await this.client()).read(stream)) parts.push(bytes);
    return new Blob(parts, { type });
  }

  /** Hears `all` when a lost connection is back. */
  onChange(listener: (changes: Changes) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  private open(): void {
    openClient(this.platform, {
      onOpen: (client) => {
        client.onChange((changes) => this.announce(changes));
        client.initialize().then(
          (about) => this.adopt(client, about),
          // Only a close fails the handshake, and that is heard below.
          () => undefined,
        );
      },
      onClose: (problem) => {
        this.current = null;
        this.state.set({ kind: 'down', problem: problem ?? LOST });
        setTimeout(() => this.open(), RETRY_MS[this.failures] ?? RETRY_MS.at(-1));
        this.failures += 1;
      },
    });
  }

  private adopt(client: Client, about: InitializeResult['lazy']): void {
    if (!this.platform.belongsTo(about.member)) {
      this.state.set({ kind: 'down', problem: ANOTHER_MEMBER });
      return;
    }
    const wasDown = this.state.value.kind === 'down';
    this.current = client;
    this.failures = 0;
    this.about.set(about);
    this.state.set({ kind: 'connected' });
    if (wasDown) this.announce('all');
  }

  private announce(changes: Changes): void {
    for (const listener of [...this.listeners]) listener(changes);
  }
}
