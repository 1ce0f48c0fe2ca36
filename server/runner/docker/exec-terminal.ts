import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type Docker from 'dockerode';
import { TERMINAL_READY } from '../../../shared/link';
import { oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import type { StartedTerminal } from '../runner';
import { engineMessage } from './engine-client';

/**
 * The engine's default, Ctrl-P Ctrl-Q, would hold back every Ctrl-P. It cannot be turned off, so
 * this one begins with a key that few programs use.
 */
const DETACH_KEYS = 'ctrl-^,ctrl-_,ctrl-^,ctrl-],ctrl-_,ctrl-^';
const START_TIMEOUT_MS = 60_000;
const EXIT_POLL = { ms: 20, rounds: 250 };

/** Runs a staged script on a terminal of the engine's. */
export async function execOnTerminal(
  container: Docker.Container,
  command: string[],
): Promise<StartedTerminal> {
  const attach = { AttachStdin: true, AttachStdout: true, AttachStderr: true };
  const exec = await container
    .exec({ Cmd: command, Tty: true, DetachKeys: DETACH_KEYS, ...attach })
    .catch(refuse);
  const stream = await exec.start({ hijack: true, stdin: true, Tty: true }).catch(refuse);
  // The socket closes next, and that is the terminal's end.
  stream.on('error', () => undefined);
  stream.once('end', () => stream.destroy());
  const closed = new Promise((resolve) => stream.once('close', resolve));
  await untilReady(stream);

  return {
    stream,
    async resize({ columns, rows }) {
      await exec.resize({ w: columns, h: rows }).catch(() => {
        // Its command has just ended.
      });
    },
    exitCode: closed.then(() => (stream.readableEnded ? exitCodeOf(exec) : null)),
  };
}

async function untilReady(stream: Duplex): Promise<void> {
  const timer = setTimeout(() => stream.destroy(), START_TIMEOUT_MS);
  const first = await new Promise<Buffer | null>((resolve) => {
    stream.once('data', (chunk: Buffer) => {
      stream.pause();
      if (chunk.length > 1) stream.unshift(chunk.subarray(1));
      resolve(chunk);
    });
    stream.once('close', () => resolve(null));
  });
  clearTimeout(timer);
  if (first?.[0] === TERMINAL_READY.charCodeAt(0)) return;
  stream.destroy();
  refuse(new Error(first === null ? 'it did not answer' : oneLine(first.toString()).slice(0, 500)));
}

/** The engine may close the output a moment before it records the exit. */
async function exitCodeOf(exec: Docker.Exec): Promise<number | null> {
  for (let round = 0; round < EXIT_POLL.rounds; round++) {
    // It fails when the container has gone, which the link reports.
    const state = await exec.inspect().catch(() => null);
    if (state === null) return null;
    if (!state.Running) return state.ExitCode;
    await sleep(EXIT_POLL.ms);
  }
  return null;
}

function refuse(error: unknown): never {
  throw new Refusal('terminal_failed', `The terminal did not open: ${engineMessage(error)}`, {
    next: 'Try again. If it fails again, check the engine and the image.',
    command: 'lazy doctor',
  });
}
