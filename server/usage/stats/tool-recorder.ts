import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { TaskId } from '../../../shared/ids';
import { isTaskless } from '../../../shared/owner';
import type { Log } from '../../home/log';
import type { ModelRequestEvent } from '../../proxy/traffic';
import type { Store } from '../../store/store';
import type { RecordedCall } from '../../store/tool-table';
import type { TokenCounter } from './token-counter';

const BATCH_MS = 1000;
const WRITES_AT_ONCE = 500;
/** Results that would take the text in memory past this are counted without a size. */
const HELD_CHARACTERS = 16_000_000;
const NAME_CHARACTERS = 200;
const RECENT_ROWS = 200_000;
const PRUNE_EVERY_MS = 600_000;
const DAY_MS = 86_400_000;
const CLOSING_MS = 3000;

interface Collaborators {
  store: Store;
  counter: TokenCounter;
  retentionDays: () => number;
  log: Pick<Log, 'error'>;
}

interface Unmeasured {
  call: RecordedCall;
  text: string;
}

/** Returns a result whose size is still to be found, if it stored one. */
type Write = () => Unmeasured | undefined;

/**
 * Folds the proxy's requests into their tasks' records, in batches. A result is stored first and
 * its size later, so one that is never measured stays on record as just that.
 */
export class ToolRecorder {
  private writes: Write[] = [];
  private queuedCharacters = 0;
  private heldCharacters = 0;
  private timer: NodeJS.Timeout | undefined;
  private lastBatch = Promise.resolve();
  private prunedAt = 0;
  private isClosed = false;

  constructor(private readonly collaborators: Collaborators) {}

  record(request: ModelRequestEvent): void {
    const { task, turn, startedAt, status, usage } = request;
    if (request.isSideRequest || this.isClosed || isTaskless(task) || turn === null) return;
    const { toolRecords } = this.collaborators.store;
    const wasAnswered = usage !== null || (status !== null && status < 300);
    const endedAt = Math.round(startedAt + request.totalMs);
    this.writes.push(() => {
      toolRecords.addRequest(task, turn, startedAt, wasAnswered ? { usage } : null);
      return undefined;
    });
    for (const result of request.toolResults) this.queueResult(task, result, startedAt);
    this.queueCalls(task, request.toolCalls, endedAt);
    this.timer ??= setTimeout(() => void this.settle(), BATCH_MS).unref();
  }

  /** Resolves once everything that has been reported so far is in the store. */
  settle(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isClosed) return this.lastBatch;
    const { writes, queuedCharacters } = this;
    this.writes = [];
    this.queuedCharacters = 0;
    this.lastBatch = this.lastBatch
      .then(() => this.write(writes))
      .then((results) => this.measure(results))
      .then(() => this.prune())
      .catch((error: unknown) => this.collaborators.log.error('Tools could not be recorded', error))
      .finally(() => (this.heldCharacters -= queuedCharacters));
    return this.lastBatch;
  }

  async close(): Promise<void> {
    const { counter } = this.collaborators;
    const limit = setTimeout(() => counter.close(), CLOSING_MS);
    const settled = this.settle();
    this.isClosed = true;
    await settled;
    clearTimeout(limit);
    counter.close();
  }

  private queueResult(
    task: TaskId,
    result: ModelRequestEvent['toolResults'][number],
    at: number,
  ): void {
    const key = keyOf(result.callId);
    const text = this.heldCharacters + result.text.length > HELD_CHARACTERS ? null : result.text;
    this.heldCharacters += text?.length ?? 0;
    this.queuedCharacters += text?.length ?? 0;
    this.writes.push(() => {
      const call = this.collaborators.store.toolRecords.addResult(task, key, at, result.outcome);
      return call === null || text === null ? undefined : { call, text };
    });
  }

  private queueCalls(task: TaskId, calls: ModelRequestEvent['toolCalls'], at: number): void {
    for (const { id, name } of calls) {
      const tool = name.slice(0, NAME_CHARACTERS) || '(no name)';
      this.writes.push(() => {
        this.collaborators.store.toolRecords.addCall(task, keyOf(id), tool, at);
        return undefined;
      });
    }
  }

  private async write(writes: Write[]): Promise<Unmeasured[]> {
    const results: Unmeasured[] = [];
    await this.inTransactions(writes, (write) => {
      const result = write();
      if (result !== undefined) results.push(result);
    });
    return results;
  }

  private async measure(results: Unmeasured[]): Promise<void> {
    const { store, counter } = this.collaborators;
    const sizes: { call: RecordedCall; tokens: number }[] = [];
    for (const { call, text } of results) {
      const tokens = await counter.measure(text);
      if (tokens !== null) sizes.push({ call, tokens });
    }
    await this.inTransactions(sizes, ({ call, tokens }) => store.toolRecords.setSize(call, tokens));
  }

  private async inTransactions<Item>(items: Item[], write: (item: Item) => void): Promise<void> {
    for (let from = 0; from < items.length; from += WRITES_AT_ONCE) {
      if (from > 0) await setImmediate();
      const some = items.slice(from, from + WRITES_AT_ONCE);
      this.collaborators.store.transaction(() => some.forEach(write));
    }
  }

  private async prune(): Promise<void> {
    const { store, retentionDays } = this.collaborators;
    if (Date.now() - this.prunedAt < PRUNE_EVERY_MS) return;
    this.prunedAt = Date.now();
    const before = this.prunedAt - retentionDays() * DAY_MS;
    const bounds = { before, keep: RECENT_ROWS, limit: WRITES_AT_ONCE };
    while (!this.isClosed && store.toolRecords.prune(bounds)) await setImmediate();
  }
}

/** An id is the agent's own text, of any length. */
function keyOf(callId: string): string {
  return createHash('sha256').update(callId).digest('base64url').slice(0, 22);
}
