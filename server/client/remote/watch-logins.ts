import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { watchFolder } from '../watch-folder';
import { loginsFolder } from './logins';

/**
 * Calls back when someone logs in or out, and when a folder on the way to the logins is made, after
 * which it has to be called anew. It makes no folder itself. Returns the way to stop.
 */
export function watchLogins(home: string, events: Parameters<typeof watchFolder>[2]): () => void {
  for (;;) {
    const file = join(loginsFolder(home), 'folders.json');
    let awaited = file;
    while (!existsSync(dirname(awaited))) awaited = dirname(awaited);
    const stop = watchFolder(dirname(awaited), [basename(awaited)], events);
    // The folder may have been made just before the watch began.
    if (awaited === file || !existsSync(awaited)) return stop;
    stop();
  }
}
