import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, fstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../shared/decode-text';
import { formatMib, LIMITS } from '../../shared/limits';
import { Refusal } from '../../shared/refusal';
import { makePrivateFolder } from '../home/layout';
import type { Session } from './session';
import { unreadableFile } from './unreadable-file';

/** A person's words, and the file that keeps them until the daemon has them. */
export interface Words {
  text: string;
  savedAt: string | null;
}

/** A parent program may leave a socket on stdin that it never writes to and never closes. */
const SOCKET_GRACE_MS = 200;

const STDIN = 'Standard input';

export function fromFlag(text: string): Words {
  return { text, savedAt: null };
}

/** For a message that the protocol calls a body, which the daemon's refusal would too. */
export function checkedMessage(words: Words): Words {
  const { text, savedAt } = words;
  if (text.trim() === '') {
    throw new Refusal('invalid_params', 'The message must not be blank.', {
      next: 'Give some text with --message, or on stdin.',
    });
  }
  if (Buffer.byteLength(text) <= LIMITS.text) return words;
  const message = `The message is over the limit of ${formatMib(LIMITS.text)}.`;
  const kept = savedAt === null ? '' : ` Your text is in ${savedAt}.`;
  throw new Refusal('invalid_params', message, { next: `Shorten it.${kept}` });
}

/** Words that were typed at a prompt, and exist nowhere else. */
export function fromTyped(session: Session, text: string): Words {
  return saved(session, text);
}

/** `-` is stdin. */
export async function fromFile(session: Session, path: string, resolved: string): Promise<Words> {
  if (path === '-') return saved(session, await readStdin(session));
  try {
    const bytes = await readAll(createReadStream(resolved), path);
    return { text: decodeText(bytes, path), savedAt: null };
  } catch (error) {
    throw unreadableFile(path, error, 'Name a text file, or "-" for standard input.');
  }
}

/** What was piped or redirected in, or null if nothing was. */
export async function fromStdin(session: Session): Promise<Words | null> {
  const text = await pipedText(session);
  return text === null ? null : saved(session, text);
}

/** Whether stdin was left open and silent, so that something may yet have come. */
export function gaveUpOnStdin(): boolean {
  return fstatSync(0).isSocket() && !process.stdin.readableEnded;
}

/** With a session, bytes that are not text are kept in a file, so a secret is read without one. */
export async function pipedText(session?: Session): Promise<string | null> {
  const kind = fstatSync(0);
  if (!kind.isFile() && !kind.isFIFO() && !kind.isSocket()) return null;
  if (kind.isSocket()) {
    const signal = AbortSignal.timeout(SOCKET_GRACE_MS);
    const hasSpoken = await once(process.stdin, 'readable', { signal }).then(
      () => true,
      () => false,
    );
    if (!hasSpoken) {
      process.stdin.destroy();
      return null;
    }
  }
  const text = await readStdin(session);
  return text.trim() === '' ? null : text;
}

/** Leaving `initial` as it is cancels. */
export function fromEditor(session: Session, initial: string): Words {
  return edit(session, initial, (text) => text !== initial);
}

/** For a text that may be fine as it is. Emptying it cancels. */
export function fromRevision(session: Session, initial: string): Words {
  return edit(session, initial, () => true);
}

/** The file being edited is itself the saved copy, so no failure can lose what was typed. */
function edit(session: Session, initial: string, isWanted: (text: string) => boolean): Words {
  const savedAt = save(session, initial);
  const editor = [process.env.VISUAL, process.env.EDITOR].find((name) => name?.trim()) ?? 'vi';
  session.beforeBlocking();
  const { status } = spawnSync('sh', ['-c', `${editor} "$1"`, 'sh', savedAt], { stdio: [0, 2, 2] });
  const text = decodeText(readFileSync(savedAt), savedAt);
  const isUntouched = text === initial || text.trim() === '';
  if (status === 0 && text.trim() !== '' && isWanted(text)) return { text, savedAt };

  if (isUntouched) rmSync(savedAt, { force: true });
  const cause = status === 0 ? 'Nothing was written' : `The editor (${editor}) failed`;
  throw new Refusal('editor_cancelled', `${cause}, so nothing was sent.`, {
    next: isUntouched ? 'Try again; $EDITOR chooses the editor.' : `Your text is in ${savedAt}.`,
  });
}

/** Drops the saved copy once `send` has worked, and otherwise says where it is. */
export async function deliver<T>(words: Words | null, send: () => Promise<T>): Promise<T> {
  const savedAt = words?.savedAt ?? null;
  if (savedAt === null) return send();
  try {
    const result = await send();
    rmSync(savedAt, { force: true });
    return result;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const next = `${error.remedy.next} Your text is in ${savedAt}.`;
    throw new Refusal(error.code, error.message, { ...error.remedy, next });
  }
}

function saved(session: Session, text: string): Words {
  return { text, savedAt: save(session, text) };
}

function save({ home }: Session, text: string | Buffer): string {
  const folder = join(home, 'recovery');
  makePrivateFolder(folder);
  const path = join(folder, `${new Date().toISOString().replace(/[:.]/g, '-')}-${process.pid}.md`);
  writeFileSync(path, text, { mode: 0o600 });
  return path;
}

async function readStdin(session?: Session): Promise<string> {
  const bytes = await readAll(process.stdin, STDIN);
  try {
    return decodeText(bytes, STDIN);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const kept = session ? ` Your text is in ${save(session, bytes)}.` : '';
    throw new Refusal(error.code, error.message, { next: `Send plain text in UTF-8.${kept}` });
  }
}

async function readAll(source: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    chunks.push(chunk);
    size += chunk.length;
    // Text in UTF-16 takes up to twice the room that it will once decoded.
    if (size > 2 * LIMITS.text + 2) {
      throw new Refusal(
        'text_too_long',
        `${name} is over the limit of ${formatMib(LIMITS.text)}.`,
        {
          next: 'Shorten it, or commit it as a file and refer the agent to that.',
        },
      );
    }
  }
  return Buffer.concat(chunks);
}
