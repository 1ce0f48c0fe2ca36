/** A gap this long between two ticks means that the machine was asleep. */
const SLEEP_GAP_MS = 4000;

/** A time limit that counts only time in which the machine was awake. */
export class AwakeTimer {
  private readonly interval: NodeJS.Timeout;
  private readonly tickMs: number;
  private lastTick = Date.now();
  private elapsedMs = 0;
  private hasSlept = false;

  /** A limit of 0 never expires. */
  constructor(
    private readonly limitMs: number,
    private readonly onExpiry: () => void,
  ) {
    this.tickMs = limitMs === 0 ? 1000 : Math.min(1000, Math.ceil(limitMs / 10));
    this.interval = setInterval(() => this.tick(), this.tickMs);
  }

  /** Whether the machine has slept since the timer began. */
  get slept(): boolean {
    // What the sleep broke can be heard of before the next tick.
    return this.hasSlept || Date.now() - this.lastTick > SLEEP_GAP_MS;
  }

  reset(): void {
    this.elapsedMs = 0;
  }

  stop(): void {
    clearInterval(this.interval);
  }

  private tick(): void {
    const now = Date.now();
    if (now - this.lastTick > SLEEP_GAP_MS) this.hasSlept = true;
    this.lastTick = now;
    this.elapsedMs += this.tickMs;
    if (this.limitMs === 0 || this.elapsedMs <= this.limitMs) return;
    this.stop();
    this.onExpiry();
  }
}
