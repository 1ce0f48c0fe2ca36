import { tickKey } from '../../shared/drafts';
import type { Tick } from '../../shared/protocol/drafts';
import { problemOf } from '../../shared/refusal';
import type { Client } from '../data/bus-client';
import { Cell } from '../data/cell';
import type { Connection } from '../data/connection';
import type { PlatformStorage } from '../platform/platform';
import { Exchange } from './exchange';
import { UnsavedChanges } from './unsaved-changes';

interface Unsaved {
  tick: Tick;
  ticked: boolean;
}

/** A task's Viewed and Verified ticks. Until the daemon has one, this machine's storage holds it. */
export class Ticks extends Exchange {
  /** The `tickKey` of each. */
  readonly keys = new Cell<ReadonlySet<string>>(new Set());
  private readonly unsaved: UnsavedChanges<Unsaved>;

  constructor(task: string, connection: Connection, storage: PlatformStorage) {
    super(task, connection);
    this.unsaved = new UnsavedChanges(storage, `lazy:unsaved-ticks:${task}`);
    this.show([]);
  }

  set(tick: Tick, ticked: boolean): void {
    this.unsaved.keep(tickKey(tick), { tick, ticked });
    this.show(this.keys.value);
    void this.sync();
  }

  protected async exchange(client: Client): Promise<void> {
    const { task } = this;
    const failures: unknown[] = [];
    // One tick that is refused must not hold up the others, or hide those that are saved.
    for (const [key, change] of [...this.unsaved.own]) {
      try {
        await client.call('lazy/drafts/tick', { task, ...change });
      } catch (error) {
        failures.push(error);
        // No later try would get an invalid one through.
        if (problemOf(error).code !== 'invalid_params') continue;
      }
      if (this.unsaved.own.get(key) === change) this.unsaved.keep(key, null);
    }
    this.show((await client.all('lazy/drafts/ticks', { task })).map(tickKey));
    if (failures.length > 0) throw failures[0];
  }

  private show(saved: Iterable<string>): void {
    const keys = new Set(saved);
    for (const [key, { ticked }] of this.unsaved.own) {
      if (ticked) keys.add(key);
      else keys.delete(key);
    }
    this.keys.set(keys);
  }
}
