import type { Changes } from '../../shared/changes';
import { Coalescer } from '../../shared/coalescer';
import { type Problem, problemOf } from '../../shared/refusal';
import type { Client } from './bus-client';
import { Cell } from './cell';
import type { Connection } from './connection';

/** However fast changes come, one thing is read at most this often. */
const REST_MS = 100;
/** Coming back to a tab within this time shows it at once. */
const KEPT_MS = 60_000;

export type Reading<Value> =
  | { kind: 'loading'; value?: undefined }
  | { kind: 'failed'; problem: Problem; value?: undefined }
  | { kind: 'ready'; value: Value };

export const LOADING: Reading<never> = { kind: 'loading' };

export interface Query<Value> {
  /** Components that ask for the same key share one read. */
  key: string;
  load(client: Client): Promise<Value>;
  isOutdated(changes: Changes, value: Value | undefined): boolean;
}

/** What the page shows of the daemon's data, read again when a change outdates it. */
export class Reads {
  private readonly reads = new Map<string, Read<unknown>>();

  constructor(private readonly connection: Connection) {
    connection.onChange((changes) => this.reads.forEach((read) => read.hear(changes)));
  }

  of<Value>(query: Query<Value>): Read<Value> {
    const { key } = query;
    const read =
      this.reads.get(key) ?? new Read(query, this.connection, () => this.reads.delete(key));
    this.reads.set(key, read);
    return read as Read<Value>;
  }
}

export class Read<Value> {
  readonly reading = new Cell<Reading<Value>>(LOADING);
  private readonly runs = new Coalescer(() => this.load(), {
    restMs: REST_MS,
    onError: reportError,
  });
  private users = 0;
  private isStale = true;
  private version = '';
  private expiry: number | undefined;

  constructor(
    private readonly query: Query<Value>,
    private readonly connection: Connection,
    private readonly onExpired: () => void,
  ) {}

  /** Keeps it current until the returned function is called. Another `version` outdates it. */
  use(version: string | undefined): () => void {
    clearTimeout(this.expiry);
    this.users += 1;
    const isNewer = version !== undefined && version !== this.version;
    this.version = version ?? this.version;
    if (this.isStale || isNewer || this.reading.value.kind === 'failed') this.refresh();
    return () => {
      this.users -= 1;
      if (this.users === 0) this.expiry = setTimeout(this.onExpired, KEPT_MS);
    };
  }

  hear(changes: Changes): void {
    if (changes === 'all' || this.query.isOutdated(changes, this.reading.value.value))
      this.refresh();
  }

  private refresh(): void {
    this.isStale = this.users === 0;
    if (!this.isStale) this.runs.request();
  }

  private async load(): Promise<void> {
    const before = this.reading.value;
    let reading: Reading<Value>;
    try {
      reading = { kind: 'ready', value: await this.query.load(await this.connection.client()) };
    } catch (error) {
      const problem = problemOf(error);
      // What was read stays on the page, under the banner that says the connection is lost.
      const isLost =
        this.connection.state.value.kind === 'down' || problem.code === 'connection_lost';
      if (isLost && before.kind === 'ready') return;
      reading = { kind: 'failed', problem };
    }
    if (JSON.stringify(reading) !== JSON.stringify(before)) this.reading.set(reading);
  }
}
