const WAITS_MS = [2000, 5000, 15_000];
const LONGEST_WAIT_MS = 60_000;

/** Has a client try something again by itself, less often the longer it fails. */
export class Retrier {
  private failures = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly retry: () => void) {}

  noteFailure(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.retry, WAITS_MS[this.failures++] ?? LONGEST_WAIT_MS);
  }

  /** After a success, or when the result is no longer wanted. */
  stop(): void {
    clearTimeout(this.timer);
    this.failures = 0;
  }
}
