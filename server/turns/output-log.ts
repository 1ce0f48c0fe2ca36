import { EventEmitter } from 'node:events';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { TaskId } from '../../shared/ids';
import { oneLine, plainText } from '../../shared/plain-text';
import type { OutputPlace } from '../../shared/protocol/turns';
import { errorCode } from '../home/error-code';
import type { ProjectLayout } from '../home/layout';
import { RotatingFile } from '../home/rotating-file';

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;
const BACKLOG_BYTES = 16 * 1024;
const LINE_END_WAIT_MS = 1000;

export interface OutputWriter {
  /** The agent's or a script's own text. */
  write(text: string): void;
  /** A line from lazy. */
  note(message: string): void;
  /** A line about the proxy's traffic. It gives a line that is half written a moment to end. */
  noteTraffic(message: string): void;
  close(): void;
}

/** Each task's raw output, in a file of bounded size. Watchers read the file, so none can lag in memory. */
export class OutputLogs {
  private readonly writes = new EventEmitter().setMaxListeners(0);

  constructor(private readonly layout: ProjectLayout) {}

  writer(task: TaskId): OutputWriter {
    const file = new RotatingFile(this.pathOf(task), MAX_FILE_BYTES);
    let isMidLine = false;
    let heldTraffic = '';
    let timer: NodeJS.Timeout | undefined;
    const append = (text: string): void => {
      if (text === '') return;
      file.append(text);
      isMidLine = !text.endsWith('\n');
      this.writes.emit(task);
    };
    const releaseTraffic = (): void => {
      clearTimeout(timer);
      timer = undefined;
      if (heldTraffic !== '') append(`${isMidLine ? '\n' : ''}${heldTraffic}`);
      heldTraffic = '';
    };
    const write = (raw: string): void => {
      const text = plainText(raw);
      const lineEnd = heldTraffic === '' ? 0 : text.indexOf('\n') + 1;
      append(text.slice(0, lineEnd));
      if (lineEnd > 0) releaseTraffic();
      append(text.slice(lineEnd));
    };
    return {
      write,
      note: (message) => write(`${isMidLine ? '\n' : ''}[lazy] ${message}\n`),
      noteTraffic(message) {
        heldTraffic += `[proxy] ${oneLine(message)}\n`;
        if (isMidLine) timer ??= setTimeout(releaseTraffic, LINE_END_WAIT_MS);
        else releaseTraffic();
      },
      close() {
        releaseTraffic();
        file.close();
      },
    };
  }

  onWrite(task: TaskId, listener: () => void): () => void {
    this.writes.on(task, listener);
    return () => this.writes.off(task, listener);
  }

  /** Where `follow` would begin now. */
  async locate(task: TaskId, wanted?: OutputPlace): Promise<OutputPlace> {
    const path = this.pathOf(task);
    const file = await openIfThere(path);
    if (file === null) return { log: null, offset: 0 };
    try {
      return { log: String((await file.stat()).ino), offset: await startIn(file, path, wanted) };
    } finally {
      await file.close();
    }
  }

  /**
   * Yields what comes after `from`, or else the last lines, and then what is added. At the file's
   * end it asks `more` whether to go on.
   */
  async *follow(
    task: TaskId,
    more: () => Promise<boolean>,
    from?: OutputPlace,
  ): AsyncGenerator<Buffer> {
    const path = this.pathOf(task);
    let file = await openIfThere(path);
    let position = file === null ? 0 : await startIn(file, path, from);
    try {
      for (;;) {
        // Asked before reading, so that a replaced file is read to its very end first.
        const isReplaced = await hasBeenReplaced(path, file);
        const chunk = file === null ? null : await readAt(file, position, CHUNK_BYTES);
        if (chunk !== null && chunk.length > 0) {
          position += chunk.length;
          yield chunk;
        } else if (isReplaced) {
          await file?.close();
          file = await openIfThere(path);
          position = 0;
        } else if (!(await more())) {
          return;
        }
      }
    } finally {
      await file?.close();
    }
  }

  private pathOf(task: TaskId): string {
    return join(this.layout.taskFolder(task), 'output.log');
  }
}

/** A place is counted from the start of the file that it names, which may have been rotated since. */
async function startIn(file: FileHandle, path: string, from?: OutputPlace): Promise<number> {
  if (from === undefined) return startOfBacklog(file);
  const { ino, size } = await file.stat();
  const rotated = await stat(`${path}.1`).catch(nullIfMissing);
  const isCurrent = from.log === null ? rotated === null : from.log === String(ino);
  const isRotated = rotated !== null && from.log === String(rotated.ino);
  const offset = isCurrent ? from.offset : isRotated ? from.offset - rotated.size : Infinity;
  return offset <= size ? Math.max(offset, 0) : startOfBacklog(file);
}

async function startOfBacklog(file: FileHandle): Promise<number> {
  const { size } = await file.stat();
  if (size <= BACKLOG_BYTES) return 0;
  const backlog = await readAt(file, size - BACKLOG_BYTES, BACKLOG_BYTES);
  return size - BACKLOG_BYTES + backlog.indexOf('\n') + 1;
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function hasBeenReplaced(path: string, file: FileHandle | null): Promise<boolean> {
  const current = await stat(path).catch(nullIfMissing);
  return current !== null && current.ino !== (await file?.stat())?.ino;
}

function openIfThere(path: string): Promise<FileHandle | null> {
  return open(path, 'r').catch(nullIfMissing);
}

function nullIfMissing(error: unknown): null {
  if (errorCode(error) === 'ENOENT') return null;
  throw error;
}
