import { LIMITS } from '../../../shared/limits';
import { Refusal } from '../../../shared/refusal';
import type { LiveTurn } from '../../turns/live-turns';
import { mediaTypeOf } from './media-type';

const READ_TIMEOUT_MS = 60_000;

/** The test for a regular file keeps a pipe or a device from holding the call open. */
const PRINT_FILE = 'test -f "$1" && exec cat < "$1"';

/** A file of the agent's, with the task's variables masked if it is text. */
export async function fileFromEnvironment(
  turn: LiveTurn,
  { path, name = path }: { path: string; name?: string | undefined },
): Promise<{ name: string; bytes: Buffer }> {
  const read = await readInEnvironment(turn, path);
  const masker = turn.workplace.environment.masker();
  // One that is too large was read only in part, and masking must not make that part fit.
  const isText = read.length <= LIMITS.artifact && mediaTypeOf(read) === 'text/plain';
  const bytes = isText ? Buffer.from(masker.text(read.toString())) : read;
  return { name: masker.text(name), bytes };
}

/**
 * Read where the agent runs, since on the host its path or link could name any of the user's
 * files. Reading stops once the file is known to be too large.
 */
export async function readInEnvironment(
  { workplace, signal }: LiveTurn,
  path: string,
): Promise<Buffer> {
  const child = await workplace.environment.spawn({
    command: ['sh', '-c', PRINT_FILE, 'sh', path],
  });
  const kill = (): void => void child.kill();
  const timer = setTimeout(kill, READ_TIMEOUT_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  child.stderr.resume();
  try {
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      if (size > LIMITS.artifact) continue;
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.artifact || signal.aborted) kill();
    }
    const exit = await child.exited;
    if (size > LIMITS.artifact || (exit.kind === 'exited' && exit.code === 0)) {
      return Buffer.concat(chunks);
    }
  } finally {
    clearTimeout(timer);
  }
  throw new Refusal('file_unreadable', `${path} is not a file that can be read.`, {
    next: 'Give an absolute path, or one from the root of the worktree.',
  });
}
