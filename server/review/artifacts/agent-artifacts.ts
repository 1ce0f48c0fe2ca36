import { readFile } from 'node:fs/promises';
import { LIMITS } from '../../../shared/limits';
import { Refusal } from '../../../shared/refusal';
import type { Artifact } from '../../store/artifact-table';
import type { LiveTurn } from '../../turns/live-turns';
import { agentActor } from '../agent-actor';
import { locateBytes, placeForAgent } from './artifact-files';
import { addArtifact, type ArtifactCollaborators } from './artifacts';
import { mediaTypeOf } from './media-type';

const READ_TIMEOUT_MS = 60_000;
const INLINE_TEXT_BYTES = 32 * 1024;

/** The test for a regular file keeps a pipe or a device from holding the call open. */
const PRINT_FILE = 'test -f "$1" && exec cat < "$1"';

export async function addFromEnvironment(
  collaborators: ArtifactCollaborators,
  turn: LiveTurn,
  { path, name = path }: { path: string; name?: string | undefined },
): Promise<Artifact> {
  const { store } = collaborators;
  const read = await readInEnvironment(turn, path);
  const masker = turn.workplace.environment.masker();
  // One that is too large was read only in part, and masking must not make that part fit.
  const isText = read.length <= LIMITS.artifact && mediaTypeOf(read) === 'text/plain';
  const bytes = isText ? Buffer.from(masker.text(read.toString())) : read;
  const file = { name: masker.text(name), bytes, isAttachment: false };
  const call = { actor: agentActor(store, turn), request: null };
  return addArtifact(collaborators, store.tasks.get(turn.task), file, call);
}

/** Where the agent can read an artifact, and its text if that is short. */
export async function openForAgent(
  { layout }: ArtifactCollaborators,
  turn: LiveTurn,
  artifact: Artifact,
): Promise<{ path: string; text?: string }> {
  const path = await placeForAgent(layout, artifact, turn.workplace.attachments);
  if (artifact.mediaType !== 'text/plain' || artifact.size > INLINE_TEXT_BYTES) return { path };
  return { path, text: await readFile(await locateBytes(layout, artifact), 'utf8') };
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
