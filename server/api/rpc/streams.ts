import { randomUUID } from 'node:crypto';
import type { MemberId } from '../../../shared/ids';
import { problemOf, Refusal } from '../../../shared/refusal';
import type { DaemonNotifications } from '../../../shared/wire';

const MAX_UNACKNOWLEDGED_BYTES = 1024 * 1024;
/** How long a stream with no connection is kept, so that its reader can come back. */
const KEPT_DETACHED_MS = 30_000;

/** The sending side of one connection. */
export interface Peer {
  /** The id of the browser at the other end, if it is one. */
  readonly browser?: string | undefined;
  /** In a team, set for everyone but whoever holds the daemon's socket. */
  readonly member?: MemberId | undefined;
  notify<Name extends keyof DaemonNotifications>(
    name: Name,
    params: DaemonNotifications[Name],
  ): void;
  /** Also for a connection that has closed already. Returns the way to stop listening. */
  onClose(listener: () => void): () => void;
}

export type StreamSource = (signal: AbortSignal) => AsyncIterable<Buffer>;

/** The daemon's open byte streams. A source is read no faster than its reader acknowledges. */
export class Streams {
  private readonly open = new Map<string, Stream>();

  /** Nothing is read until the stream is attached. */
  add(source: StreamSource, onGone?: () => void): { stream: string } {
    const id = randomUUID();
    const forget = (): void => {
      if (this.open.delete(id)) onGone?.();
    };
    this.open.set(id, new Stream(id, source, forget));
    return { stream: id };
  }

  giveTo(id: string, member: MemberId): void {
    const stream = this.open.get(id);
    if (stream !== undefined) stream.member = member;
  }

  /** One that was given to no member belongs to whoever holds the daemon's socket. */
  isOf(id: string, member: MemberId | undefined): boolean {
    return this.open.get(id)?.member === member;
  }

  attach(id: string, peer: Peer, offset: number, member?: MemberId): void {
    const stream = this.isOf(id, member) ? this.open.get(id) : undefined;
    if (stream?.attach(peer, offset) === true) return;
    throw new Refusal(
      'stream_gone',
      `That stream has ended, or no longer holds offset ${offset}.`,
      {
        next: 'Open a new stream.',
      },
    );
  }

  acknowledge(id: string, offset: number): void {
    this.open.get(id)?.acknowledge(offset);
  }

  close(id: string): void {
    this.open.get(id)?.dispose();
  }

  detach(peer: Peer): void {
    for (const stream of this.open.values()) stream.detach(peer);
  }

  closeOf(member: MemberId): void {
    for (const stream of this.open.values()) if (stream.member === member) stream.dispose();
  }

  closeAll(): void {
    for (const stream of this.open.values()) stream.dispose();
  }
}

class Stream {
  member: MemberId | undefined;
  private readonly abort = new AbortController();
  /** Sent or waiting to be, and not acknowledged. */
  private chunks: { offset: number; bytes: Buffer }[] = [];
  private acknowledged = 0;
  private produced = 0;
  private peer: Peer | null = null;
  private hasStarted = false;
  private ending: DaemonNotifications['lazy/stream/close'] | null = null;
  private expiry: NodeJS.Timeout;
  private wake = (): void => undefined;

  constructor(
    private readonly id: string,
    private readonly source: StreamSource,
    private readonly onDisposed: () => void,
  ) {
    this.expiry = setTimeout(() => this.dispose(), KEPT_DETACHED_MS);
  }

  attach(peer: Peer, offset: number): boolean {
    if (offset < this.acknowledged || offset > this.produced) return false;
    clearTimeout(this.expiry);
    this.peer = peer;
    for (const chunk of this.chunks) {
      const skipped = Math.max(0, offset - chunk.offset);
      if (skipped < chunk.bytes.length)
        this.send(chunk.offset + skipped, chunk.bytes.subarray(skipped));
    }
    if (this.ending !== null) peer.notify('lazy/stream/close', this.ending);
    this.acknowledge(offset);
    if (!this.hasStarted) void this.pump();
    return true;
  }

  detach(peer: Peer): void {
    if (this.peer !== peer) return;
    this.peer = null;
    this.expiry = setTimeout(() => this.dispose(), KEPT_DETACHED_MS);
  }

  acknowledge(offset: number): void {
    this.acknowledged = Math.max(this.acknowledged, Math.min(offset, this.produced));
    this.chunks = this.chunks.filter(
      (chunk) => chunk.offset + chunk.bytes.length > this.acknowledged,
    );
    if (this.ending !== null && this.chunks.length === 0) this.dispose();
    this.wake();
  }

  dispose(): void {
    clearTimeout(this.expiry);
    this.peer = null;
    this.abort.abort();
    this.wake();
    this.onDisposed();
  }

  private async pump(): Promise<void> {
    this.hasStarted = true;
    const { signal } = this.abort;
    const isFull = (): boolean => this.produced - this.acknowledged >= MAX_UNACKNOWLEDGED_BYTES;
    let ending: DaemonNotifications['lazy/stream/close'] = { stream: this.id };
    try {
      for await (const bytes of this.source(signal)) {
        this.chunks.push({ offset: this.produced, bytes });
        this.send(this.produced, bytes);
        this.produced += bytes.length;
        while (isFull() && !signal.aborted) await new Promise<void>((wake) => (this.wake = wake));
        if (signal.aborted) return;
      }
    } catch (error) {
      ending = { ...ending, error: problemOf(error) };
    }
    this.ending = ending;
    this.peer?.notify('lazy/stream/close', ending);
    if (this.peer !== null && this.chunks.length === 0) this.dispose();
  }

  private send(offset: number, bytes: Buffer): void {
    this.peer?.notify('lazy/stream/data', {
      stream: this.id,
      offset,
      data: bytes.toString('base64'),
    });
  }
}
