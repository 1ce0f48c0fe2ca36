import { watch } from 'node:fs';

/** Calls back when one of `names` changes in a folder. Returns the way to stop. */
export function watchFolder(
  folder: string,
  names: readonly string[],
  events: { onChange: () => void; onError: (error: unknown) => void },
): () => void {
  try {
    const watcher = watch(folder, (_kind, name) => {
      if (name === null || names.includes(name)) events.onChange();
    }).on('error', events.onError);
    return () => watcher.close();
  } catch (error) {
    events.onError(error);
    return () => undefined;
  }
}
