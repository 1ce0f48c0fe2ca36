import type { Readable } from 'node:stream';
import {
  AbstractMessageReader,
  type DataCallback,
  type Disposable,
  type Message,
} from 'vscode-jsonrpc/node';

const HEADER_END = '\r\n\r\n';
const MAX_HEADER_BYTES = 1024;

export type Unreadable = 'too_large' | 'bad_header' | 'bad_json';

/** LSP framing that checks a message's length before it buffers the message. */
export class BoundedReader extends AbstractMessageReader {
  private header = Buffer.alloc(0);
  private body: { chunks: Buffer[]; missing: number } | null = null;
  private isLost = false;

  constructor(
    private readonly source: Readable,
    private readonly maxBytes: number,
    /** After anything but `bad_json` the framing is lost, and nothing more is read. */
    private readonly onUnreadable: (cause: Unreadable) => void,
  ) {
    super();
  }

  listen(deliver: DataCallback): Disposable {
    const onData = (chunk: Buffer): void => {
      let rest = chunk;
      while (rest.length > 0 && !this.isLost) {
        rest = this.body === null ? this.readHeader(rest) : this.readBody(this.body, rest, deliver);
      }
    };
    this.source.on('data', onData);
    this.source.once('close', () => this.fireClose());
    return { dispose: () => this.source.off('data', onData) };
  }

  private readHeader(chunk: Buffer): Buffer {
    const before = this.header.length;
    this.header = Buffer.concat([this.header, chunk.subarray(0, MAX_HEADER_BYTES - before)]);
    const end = this.header.indexOf(HEADER_END);
    if (end === -1) {
      if (this.header.length === MAX_HEADER_BYTES) this.lose('bad_header');
      return Buffer.alloc(0);
    }
    const length = Number(
      /^content-length: *(\d+)/im.exec(this.header.toString('latin1', 0, end))?.[1],
    );
    this.header = Buffer.alloc(0);
    if (!(length > 0)) this.lose('bad_header');
    else if (length > this.maxBytes) this.lose('too_large');
    else this.body = { chunks: [], missing: length };
    return chunk.subarray(end + HEADER_END.length - before);
  }

  private readBody(
    body: { chunks: Buffer[]; missing: number },
    chunk: Buffer,
    deliver: DataCallback,
  ): Buffer {
    const part = chunk.subarray(0, body.missing);
    body.chunks.push(part);
    body.missing -= part.length;
    if (body.missing === 0) {
      this.body = null;
      deliverJson(Buffer.concat(body.chunks), deliver, this.onUnreadable);
    }
    return chunk.subarray(part.length);
  }

  private lose(cause: Unreadable): void {
    this.isLost = true;
    this.onUnreadable(cause);
  }
}

export function deliverJson(
  bytes: Buffer,
  deliver: DataCallback,
  onUnreadable: (cause: Unreadable) => void,
): void {
  try {
    const message: unknown = JSON.parse(bytes.toString());
    if (typeof message === 'object' && message !== null) deliver(message as Message);
    else onUnreadable('bad_json');
  } catch {
    // The library also throws on well-formed JSON that is no message. The peer is told either way.
    onUnreadable('bad_json');
  }
}
