import { setTimeout as sleep } from 'node:timers/promises';

/** About 1 MB a second, which a window draws with time to spare. */
const BYTES_PER_MS = 1024;
/** Keystrokes and a screen's redraw stay below this, and are never held up. */
const BURST_BYTES = 64 * 1024;

/** Holds back a reader whose output goes where nothing says how much has been taken. */
export class Pace {
  private bytes = 0;
  private since = performance.now();

  /** `roundTrip` resolves when the window has received all that was sent before it. */
  constructor(private readonly roundTrip: () => PromiseLike<unknown>) {}

  /** Resolves when more may follow these bytes. */
  async after(bytes: number): Promise<void> {
    this.bytes += bytes;
    if (this.bytes < BURST_BYTES) return;
    const early = this.since + this.bytes / BYTES_PER_MS - performance.now();
    await Promise.all([this.roundTrip(), sleep(Math.max(0, early))]);
    this.bytes = 0;
    this.since = performance.now();
  }
}
