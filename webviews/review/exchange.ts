import { touches } from '../../shared/changes';
import { type Problem, problemOf } from '../../shared/refusal';
import { Retrier } from '../../shared/retrier';
import type { Client } from '../data/bus-client';
import { Cell } from '../data/cell';
import type { Connection } from '../data/connection';

/** Keeps a part of the review in progress the same here and in the daemon, one exchange at a time. */
export abstract class Exchange {
  /** Why the last exchange failed. A timer, the next change or a new connection brings another try. */
  readonly problem = new Cell<Problem | null>(null);
  private running = Promise.resolve();
  private isQueued = false;
  private followers = 0;
  private readonly retrier = new Retrier(() => void this.sync());

  constructor(
    protected readonly task: string,
    private readonly connection: Connection,
  ) {}

  /** Until the returned function is called, which sends what is left. */
  follow(): () => void {
    this.followers++;
    void this.sync();
    const stop = this.connection.onChange((changes) => {
      if (touches(changes, ['draft'], this.task)) void this.sync();
    });
    return () => {
      stop();
      this.followers--;
      this.retrier.stop();
      void this.sync();
    };
  }

  /** Resolves after an exchange that began after this call, whether or not it failed. */
  sync(): Promise<void> {
    if (this.isQueued) return this.running;
    this.isQueued = true;
    return (this.running = this.running.then(async () => {
      this.isQueued = false;
      try {
        await this.exchange(await this.connection.client());
        this.problem.set(null);
        this.retrier.stop();
      } catch (error) {
        this.problem.set(problemOf(error));
        // Once the task's page is left, a later try could overwrite what its next visit writes.
        if (this.followers > 0) this.retrier.noteFailure();
      }
    }));
  }

  protected abstract exchange(client: Client): Promise<void>;
}
