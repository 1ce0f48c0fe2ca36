/** Runs some work one run at a time. Requests during a run, or the rest after it, make one more. */
export class Coalescer {
  private isWanted = false;
  private isBusy = false;
  private isStopped = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly options: { restMs: number; onError: (error: unknown) => void },
  ) {}

  request(): void {
    this.isWanted = true;
    if (!this.isBusy) void this.run();
  }

  /** No run begins after this. */
  stop(): void {
    this.isStopped = true;
  }

  private async run(): Promise<void> {
    this.isBusy = true;
    // Whoever asked gets to finish first.
    await Promise.resolve();
    while (this.isWanted && !this.isStopped) {
      this.isWanted = false;
      await this.work().catch(this.options.onError);
      await new Promise((resolve) => setTimeout(resolve, this.options.restMs));
    }
    this.isBusy = false;
  }
}
