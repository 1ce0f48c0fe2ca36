import { type FSWatcher, realpathSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

/** Tells of edits to some files, by their folders since an editor replaces a file. Returns the way to stop. */
export function watchFiles(paths: readonly string[], onEdit: () => void): () => void {
  const watchers = paths.flatMap((path): FSWatcher[] => {
    try {
      return [...new Set([path, targetOf(path)])].map((file) => {
        const watcher = watch(dirname(file), { persistent: false }, (_, name) => {
          if (name === null || name === basename(file)) onEdit();
        });
        return watcher.on('error', () => watcher.close());
      });
    } catch {
      // Where the system has no events to give, a held job still looks again by itself.
      return [];
    }
  });
  return () => watchers.forEach((watcher) => watcher.close());
}

function targetOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    // It is not there yet.
    return path;
  }
}
