import type { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** More than a pipe holds, so that whatever comes after this was written by a survivor. */
const MOST_LEFT_IN_PIPE = 2 * 1024 * 1024;

/**
 * Copies a child's output with back-pressure. The function it returns, called once the child has
 * ended, sends the rest and ends `sink` without waiting for descendants that keep the pipe open.
 */
export function forwardOutput(source: Readable, sink: Writable): () => Promise<void> {
  let phase: 'running' | 'draining' | 'over' = 'running';
  let drained = 0;

  // After the end it goes on reading, or a dev server would die of its next log line.
  source.on('data', (chunk: Buffer) => {
    if (phase === 'over' || sink.destroyed) return;
    const hasRoom = sink.write(chunk);
    if (phase === 'draining') drained += chunk.length;
    else if (!hasRoom) source.pause();
  });
  source.on('error', () => {
    // A pipe that fails has no more output, and the process's exit is reported on its own.
  });
  sink.on('drain', () => source.resume()).on('close', () => source.resume());

  return async () => {
    phase = 'draining';
    source.resume();
    let before = -1;
    while (drained > before && drained < MOST_LEFT_IN_PIPE && !source.readableEnded) {
      before = drained;
      // Two turns of the event loop have a poll between them, which reads whatever is waiting.
      await nextTurn();
      await nextTurn();
    }
    phase = 'over';
    sink.end();
  };
}
