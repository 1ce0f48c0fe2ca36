import { Duplex } from 'node:stream';
import { destroyAfterLastWords } from '../last-words';

const HEADER_BYTES = 8;
const STDERR = 2;
const STDERR_KEPT_BYTES = 8192;

/**
 * A container's stdin and stdout, over the socket of an attach call. The engine puts a header with
 * a channel and a length before each piece of output. Unlike dockerode's, this reader of those
 * frames stops reading when its own reader does.
 */
export class AttachedStream extends Duplex {
  private header = Buffer.alloc(0);
  private frame = { channel: 0, bytesLeft: 0 };
  private stderr = Buffer.alloc(0);

  constructor(private readonly socket: Duplex) {
    super({ allowHalfOpen: false });
    socket.on('data', (chunk: Buffer) => this.takeOutput(chunk));
    socket.on('end', () => this.push(null));
    socket.on('close', () => {
      this.push(null);
      destroyAfterLastWords(this);
    });
    // The socket closes next. To the link, a broken connection is simply the end of the container.
    socket.on('error', () => undefined);
  }

  /** The last of what the container wrote to stderr. */
  stderrTail(): string {
    return this.stderr.toString();
  }

  override _read(): void {
    this.socket.resume();
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, done: () => void): void {
    // A write fails only when the container has gone, which the end of the output reports.
    this.socket.write(chunk, () => done());
  }

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this._write(Buffer.concat(chunks.map(({ chunk }) => chunk)), 'binary', done);
  }

  override _final(done: () => void): void {
    this.socket.end();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.socket.destroy();
    done(error);
  }

  private takeOutput(chunk: Buffer): void {
    let rest = chunk;
    while (rest.length > 0) {
      rest = this.frame.bytesLeft === 0 ? this.takeHeader(rest) : this.takePayload(rest);
    }
  }

  private takeHeader(bytes: Buffer): Buffer {
    const wanted = HEADER_BYTES - this.header.length;
    this.header = Buffer.concat([this.header, bytes.subarray(0, wanted)]);
    if (this.header.length === HEADER_BYTES) {
      this.frame = { channel: this.header.readUInt8(0), bytesLeft: this.header.readUInt32BE(4) };
      this.header = Buffer.alloc(0);
    }
    return bytes.subarray(wanted);
  }

  private takePayload(bytes: Buffer): Buffer {
    const payload = bytes.subarray(0, this.frame.bytesLeft);
    this.frame.bytesLeft -= payload.length;
    // The channel above stderr carries the engine's own errors.
    if (this.frame.channel >= STDERR) {
      this.stderr = Buffer.concat([this.stderr, payload]).subarray(-STDERR_KEPT_BYTES);
    } else if (!this.push(payload)) {
      this.socket.pause();
    }
    return bytes.subarray(payload.length);
  }
}
