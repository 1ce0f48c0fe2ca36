export const MOST_FAILURES = 20;
export const FAILURE_WINDOW_MS = 5 * 60_000;
export const MOST_CLIENTS = 10_000;

/** Counts each client's failures from its first, and has it wait out the window after too many. */
export class FailureLimit {
  /** The oldest window first. */
  private readonly windows = new Map<string, { endsAt: number; failures: number }>();

  constructor(private readonly now = (): number => performance.now()) {}

  /** 0 when the client may try. */
  secondsToWait(client: string): number {
    const window = this.windows.get(client);
    if (window === undefined || window.failures < MOST_FAILURES) return 0;
    return Math.max(0, Math.ceil((window.endsAt - this.now()) / 1000));
  }

  noteFailure(client: string): void {
    const at = this.now();
    const current = this.windows.get(client);
    if (current !== undefined && at < current.endsAt) {
      current.failures++;
      return;
    }
    this.windows.delete(client);
    for (const [oldest, { endsAt }] of this.windows) {
      if (at < endsAt && this.windows.size < MOST_CLIENTS) break;
      this.windows.delete(oldest);
    }
    this.windows.set(client, { endsAt: at + FAILURE_WINDOW_MS, failures: 1 });
  }
}
