import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import { parentsOf } from './raw-path';

/** Tells of refs that may have moved. It rests on the system's file events, so waiting is free. */
export class RefWatcher {
  private watchers: FSWatcher[] = [];

  constructor(
    private readonly commonDir: string,
    private readonly onMove: () => void,
  ) {}

  /** Call it again after each event, since git makes and removes the folders as it needs them. */
  watch(refs: readonly string[]): void {
    const paths = new Set(refs.flatMap((ref) => [ref, ...parentsOf(ref)]));
    const earlier = this.watchers;
    this.watchers = [
      ...[...new Set(refs.flatMap(parentsOf))].flatMap((folder) =>
        this.open(folder, (name) => paths.has(`${folder}/${name}`)),
      ),
      ...(refs.length === 0 ? [] : this.open('reftable', (name) => name === 'tables.list')),
    ];
    for (const watcher of earlier) watcher.close();
  }

  close(): void {
    this.watch([]);
  }

  private open(folder: string, matters: (name: string) => boolean): FSWatcher[] {
    try {
      const watcher = watch(join(this.commonDir, folder), { persistent: false }, (_, name) => {
        if (name === null || matters(name)) this.onMove();
      });
      return [watcher.on('error', () => watcher.close())];
    } catch {
      // A folder that is not there yet is noticed from the one above. Where the system has no
      // events to give, a move is still seen with the next accept, fetch or change of a task.
      return [];
    }
  }
}
