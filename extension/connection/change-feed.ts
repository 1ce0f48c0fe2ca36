import { Coalescer } from '../../shared/coalescer';
import type { TaskSummary } from '../../shared/protocol/tasks';
import type { Change } from '../../shared/wire';
import { touches } from '../../shared/changes';

/** However fast agents report their progress, the views hear of it at most this often. */
const REST_MS = 100;

export interface FeedOptions {
  readTasks: () => Promise<readonly TaskSummary[]>;
  /** `tasks` is null if the changes left them alone. */
  deliver: (changes: readonly Change[], tasks: readonly TaskSummary[] | null) => void;
  onError: (error: unknown) => void;
}

/** Delivers one connection's changes in order and in batches, each with tasks read after it. */
export class ChangeFeed {
  private waiting = new Map<string, Change>();
  private phase: 'held' | 'flowing' | 'ended' = 'held';
  private readonly runs: Coalescer;

  constructor(private readonly options: FeedOptions) {
    this.runs = new Coalescer(() => this.flush(), { restMs: REST_MS, onError: options.onError });
  }

  add(changes: readonly Change[]): void {
    for (const change of changes) this.waiting.set(`${change.area} ${change.task ?? ''}`, change);
    if (this.phase === 'flowing' && this.waiting.size > 0) this.runs.request();
  }

  /** Until this, changes are held, so that none can overtake the connection's first read. */
  begin(): void {
    if (this.phase !== 'held') return;
    this.phase = 'flowing';
    this.add([]);
  }

  /** Drops a read that is under way too, since the next connection's is newer. */
  end(): void {
    this.phase = 'ended';
    this.runs.stop();
  }

  private async flush(): Promise<void> {
    const batch = this.waiting;
    const changes = [...batch.values()];
    this.waiting = new Map();
    try {
      const tasks = touches(changes, ['task']) ? await this.options.readTasks() : null;
      if (this.phase !== 'ended') this.options.deliver(changes, tasks);
    } catch (error) {
      // They go out with the next change.
      this.waiting = new Map([...batch, ...this.waiting]);
      if (this.phase !== 'ended') throw error;
    }
  }
}
