import type { Duplex } from 'node:stream';

const LAST_WORDS_MS = 1000;

/** For a link whose peer has gone. HTTP/2 stops reading after a broken frame, and never sees its end. */
export function destroyAfterLastWords(stream: Duplex): void {
  setTimeout(() => stream.destroy(), LAST_WORDS_MS).unref();
}
