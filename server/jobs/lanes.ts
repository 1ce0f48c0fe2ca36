import type { Lane } from '../../shared/jobs';

/** Lets one holder at a time into each lane, in the order in which they asked. */
export class Lanes {
  private readonly tails = new Map<Lane, Promise<void>>();

  constructor(private readonly onFree: () => void) {}

  isFree(lane: Lane): boolean {
    return !this.tails.has(lane);
  }

  get held(): number {
    return this.tails.size;
  }

  /** On a free lane `work` begins before this returns, so that nothing can come in between. */
  async hold<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
    const before = this.tails.get(lane);
    let leave = (): void => undefined;
    const tail = new Promise<void>((resolve) => (leave = resolve));
    this.tails.set(lane, tail);
    try {
      if (before !== undefined) await before;
      return await work();
    } finally {
      leave();
      if (this.tails.get(lane) === tail) {
        this.tails.delete(lane);
        this.onFree();
      }
    }
  }

  async drained(): Promise<void> {
    while (this.tails.size > 0) await Promise.all(this.tails.values());
  }
}
