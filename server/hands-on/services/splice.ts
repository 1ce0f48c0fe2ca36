import type { Duplex } from 'node:stream';

/** Joins two connections. An end passes on as an end, and a cut on one side cuts the other. */
export function splice(a: Duplex, b: Duplex): void {
  carry(a, b);
  carry(b, a);
}

function carry(from: Duplex, to: Duplex): void {
  const onClosed = (): void => {
    // What was said before an orderly end still has to arrive.
    if (!from.readableEnded || to.writableFinished) to.destroy();
    else to.end().once('finish', () => to.destroy());
  };
  if (from.destroyed) onClosed();
  else from.once('close', onClosed).pipe(to);
}
