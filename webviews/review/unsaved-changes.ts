import type { PlatformStorage } from '../platform/platform';

/** Changes that the daemon has yet to get, under a storage key that all tabs share. */
export class UnsavedChanges<Change> {
  private readonly changes: Map<string, Change>;

  constructor(
    private readonly storage: PlatformStorage,
    private readonly key: string,
  ) {
    this.changes = this.ofAllTabs();
  }

  /** Those made in this tab, and those that it found on opening. */
  get own(): ReadonlyMap<string, Change> {
    return this.changes;
  }

  ofAllTabs(): Map<string, Change> {
    return new Map(JSON.parse(this.storage.get(this.key) ?? '[]') as [string, Change][]);
  }

  /** Null forgets the change. */
  keep(name: string, change: Change | null): void {
    // Read afresh, since another tab may have changes of its own.
    const stored = this.ofAllTabs();
    for (const changes of [stored, this.changes]) {
      if (change === null) changes.delete(name);
      else changes.set(name, change);
    }
    this.storage.set(this.key, stored.size === 0 ? null : JSON.stringify([...stored]));
  }
}
