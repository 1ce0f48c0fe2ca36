// The files that the person's own copy of Claude Code keeps, which no task's agent can write.
import { constants } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { errorCode } from '../../home/error-code';
import { SessionReader } from './session-reader';

/** Claude Code shortens a longer folder name, and adds a hash. */
const LONGEST_FOLDER_NAME = 200;

export interface SessionFile {
  file: string;
  session: string;
  /** The name of the folder that it is in, which stands for the working folder. */
  group: string;
  writtenAt: number;
}

export function sessionsFolder({ HOME = '', CLAUDE_CONFIG_DIR }: Record<string, string>): string {
  return join(CLAUDE_CONFIG_DIR || join(HOME, '.claude'), 'projects');
}

/** Lossy: `/a/b`, `/a-b` and `/a.b` share one, and a folder's subfolders begin with it. */
export function groupOf(workingFolder: string): string {
  return workingFolder.replace(/[^a-zA-Z0-9]/g, '-').slice(0, LONGEST_FOLDER_NAME);
}

export function sessionNamedBy(file: string): string {
  return basename(file, '.jsonl');
}

/** Those whose group and session begin as given, the last written first. */
export async function sessionFiles(
  folder: string,
  starts: { group?: string; session?: string },
): Promise<SessionFile[]> {
  const found: SessionFile[] = [];
  for (const group of await namesIn(folder, starts.group)) {
    for (const name of await namesIn(join(folder, group), starts.session)) {
      const file = join(folder, group, name);
      // It may be a link to nothing, or have been cleared away just now.
      const facts = name.endsWith('.jsonl') ? await stat(file).catch(() => null) : null;
      if (facts?.isFile() !== true) continue;
      found.push({ file, session: sessionNamedBy(file), group, writtenAt: facts.mtimeMs });
    }
  }
  return found.sort((a, b) => b.writtenAt - a.writtenAt || a.file.localeCompare(b.file));
}

/** Reads a piece at a time, as far as the file went when it was opened, or until `isEnough`. */
export async function readSessionFile(
  file: string,
  signal: AbortSignal,
  isEnough: (reader: SessionReader, characters: number) => boolean = () => false,
): Promise<SessionReader> {
  // Without blocking, or opening a pipe would wait for a writer.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const facts = await handle.stat();
    if (!facts.isFile()) throw new Error('it is not a plain file');
    const reader = new SessionReader(0);
    const options = { encoding: 'utf8', end: facts.size, autoClose: false } as const;
    let characters = 0;
    for await (const piece of handle.createReadStream(options) as AsyncIterable<string>) {
      signal.throwIfAborted();
      reader.read(piece);
      characters += piece.length;
      if (isEnough(reader, characters)) break;
    }
    return reader;
  } finally {
    await handle.close();
  }
}

async function namesIn(folder: string, start = ''): Promise<string[]> {
  try {
    return (await readdir(folder)).filter((name) => name.startsWith(start));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES'].includes(errorCode(error) ?? '')) return [];
    throw error;
  }
}
