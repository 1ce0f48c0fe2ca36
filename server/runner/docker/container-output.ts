import { addAbortSignal } from 'node:stream';
import type Docker from 'dockerode';
import { printable } from '../link/refusals';
import { engineMessage } from './engine-client';

/** A log that can be read back whatever the engine's default is, and that cannot fill a disk. */
export const SHORT_LOG = { Type: 'json-file', Config: { 'max-size': '1m' } };

const LINES_QUOTED = 15;
const HEADER_BYTES = 8;
const MOST_KEPT_BYTES = 64 * 1024;

/** The end of a container's log, fit to show. */
export async function logTail(container: Docker.Container): Promise<string> {
  try {
    const log = await container.logs({ stdout: true, stderr: true, tail: LINES_QUOTED });
    return textOfFrames(Buffer.from(log));
  } catch (error) {
    return `(The log could not be read: ${engineMessage(error)})`;
  }
}

/** Runs a command in a container to its end, and gives the start of what it printed. */
export async function runInContainer(
  container: Docker.Container,
  command: string[],
  signal: AbortSignal,
): Promise<{ code: number | null; output: string }> {
  const exec = await container.exec({ Cmd: command, AttachStdout: true, AttachStderr: true });
  let frames = Buffer.alloc(0);
  for await (const chunk of addAbortSignal(signal, await exec.start({}))) {
    if (frames.length < MOST_KEPT_BYTES) frames = Buffer.concat([frames, chunk as Buffer]);
  }
  return { code: (await exec.inspect()).ExitCode, output: textOfFrames(frames) };
}

/** The engine puts a header with a channel and a length before each piece of output. */
function textOfFrames(frames: Buffer): string {
  const pieces: Buffer[] = [];
  for (let at = 0; at + HEADER_BYTES <= frames.length;) {
    const end = at + HEADER_BYTES + frames.readUInt32BE(at + 4);
    pieces.push(frames.subarray(at + HEADER_BYTES, end));
    at = end;
  }
  return printable(Buffer.concat(pieces).toString());
}
