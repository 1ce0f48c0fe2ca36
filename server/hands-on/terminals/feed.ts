import { EventEmitter, once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

const KEPT_BYTES = 1024 * 1024;
/** How far the process may get ahead of its slowest reader. */
const LEAD_BYTES = 256 * 1024;
const PIECE_BYTES = 64 * 1024;

export interface FeedOptions {
  /** With nobody reading, the process is held up, or its oldest output is dropped. */
  unread: 'wait' | 'drop';
  /** Keeps a process that prints without end from taking the daemon's time. */
  bytesPerMs: number;
}

export interface FeedReader {
  from: number;
  /** What precedes this offset had been printed before the reader came. */
  live: number;
  read: (signal: AbortSignal) => AsyncGenerator<Buffer>;
  /** Repeatable. */
  leave: () => void;
}

/** One output of a process, in a ring of fixed size, for any number of readers. */
export class Feed {
  private readonly ring = Buffer.allocUnsafeSlow(KEPT_BYTES);
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly readers = new Set<{ offset: number }>();
  private end = 0;
  private furthestRead = 0;
  private isOver = false;

  constructor(
    source: Readable,
    private readonly options: FeedOptions,
  ) {
    this.pump(source)
      .catch(() => {
        // The source was destroyed, which is how a terminal is hung up.
      })
      .finally(() => {
        this.isOver = true;
        this.events.emit('output');
      });
  }

  /** From now on, the process is not held up for a reader that has yet to come. */
  stopWaiting(): void {
    this.furthestRead = Infinity;
    this.events.emit('room');
  }

  join(wanted: number): FeedReader {
    const from = Math.min(Math.max(wanted, this.end - KEPT_BYTES), this.end);
    const reader = { offset: from };
    this.readers.add(reader);
    return {
      from,
      live: this.end,
      read: (signal) => this.read(reader, signal),
      leave: () => {
        this.readers.delete(reader);
        this.events.emit('room');
      },
    };
  }

  private async *read(reader: { offset: number }, signal: AbortSignal): AsyncGenerator<Buffer> {
    while (this.readers.has(reader)) {
      if (reader.offset === this.end) {
        if (this.isOver) return;
        await once(this.events, 'output', { signal });
        continue;
      }
      const at = reader.offset % KEPT_BYTES;
      const length = Math.min(this.end - reader.offset, PIECE_BYTES);
      const piece = Buffer.from(this.ring.subarray(at, at + length));
      reader.offset += piece.length;
      this.furthestRead = Math.max(this.furthestRead, reader.offset);
      this.events.emit('room');
      yield piece;
    }
  }

  private async pump(source: Readable): Promise<void> {
    for await (const chunk of source as AsyncIterable<Buffer>) {
      for (let at = 0; at < chunk.length;) {
        while (this.lead() >= LEAD_BYTES) await once(this.events, 'room');
        const copied = chunk.copy(this.ring, this.end % KEPT_BYTES, at, at + PIECE_BYTES);
        at += copied;
        this.end += copied;
        this.events.emit('output');
      }
      // What is printed meanwhile comes as one piece.
      const pause = chunk.length / this.options.bytesPerMs;
      if (pause > 0) await sleep(Math.max(pause, 4));
    }
  }

  private lead(): number {
    const offsets = [...this.readers].map(({ offset }) => offset);
    if (offsets.length === 0 && this.options.unread === 'wait') offsets.push(this.furthestRead);
    return this.end - Math.min(this.end, ...offsets);
  }
}
