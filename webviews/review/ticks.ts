import { tickKey } from '../../shared/drafts';
import type { Tick } from '../../shared/protocol/drafts';
import type { Client } from '../data/bus-client';
import { Cell } from '../data/cell';
import { Exchange } from './exchange';

/** A task's Viewed and Verified ticks. One shows at once, and is saved as soon as it can be. */
export class Ticks extends Exchange {
  /** The `tickKey` of each. */
  readonly keys = new Cell<ReadonlySet<string>>(new Set());
  private readonly unsaved = new Map<string, { tick: Tick; ticked: boolean }>();

  set(tick: Tick, ticked: boolean): void {
    this.unsaved.set(tickKey(tick), { tick, ticked });
    this.show(this.keys.value);
    void this.sync();
  }

  protected async exchange(client: Client): Promise<void> {
    const { task } = this;
    for (const [key, change] of [...this.unsaved]) {
      await client.call('lazy/drafts/tick', { task, ...change });
      if (this.unsaved.get(key) === change) this.unsaved.delete(key);
    }
    this.show((await client.all('lazy/drafts/ticks', { task })).map(tickKey));
  }

  private show(saved: Iterable<string>): void {
    const keys = new Set(saved);
    for (const [key, { ticked }] of this.unsaved) {
      if (ticked) keys.add(key);
      else keys.delete(key);
    }
    this.keys.set(keys);
  }
}
