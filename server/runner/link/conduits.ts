import { constants, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import { Duplex } from 'node:stream';
import { LINK_LIMITS } from '../../../shared/link';
import { Refusal } from '../../../shared/refusal';

/** The two-way streams that the daemon has asked a supervisor to open. */
export class Conduits {
  private readonly expected = new Map<string, Conduit>();
  private readonly all = new Set<Conduit>();
  private made = 0;

  /** The stream can be used at once. It never emits an error. */
  expect(): { id: number; stream: Duplex } {
    if (this.all.size >= LINK_LIMITS.conduits) {
      throw new Refusal(
        'too_many_connections',
        `The container has ${LINK_LIMITS.conduits} connections from outside, which is the limit.`,
        { next: 'Close some of them.' },
      );
    }
    const id = ++this.made;
    const stream = new Conduit();
    this.expected.set(`/${id}`, stream);
    this.all.add(stream);
    stream.once('close', () => this.all.delete(stream));
    return { id, stream };
  }

  /** For one that will not be opened. */
  forget(id: number): void {
    this.expected.get(`/${id}`)?.destroy();
    this.expected.delete(`/${id}`);
  }

  attach(path: string, request: Http2ServerRequest, response: Http2ServerResponse): void {
    const conduit = this.expected.get(path);
    if (conduit === undefined) throw new Error('it opened a conduit that nobody asked for');
    this.expected.delete(path);
    conduit.join(request, response);
  }

  close(): void {
    for (const conduit of this.all) conduit.destroy();
    this.expected.clear();
  }
}

class Conduit extends Duplex {
  private ends: { request: Http2ServerRequest; response: Http2ServerResponse } | null = null;
  private onJoined = (): void => undefined;
  private isCut = false;

  join(request: Http2ServerRequest, response: Http2ServerResponse): void {
    this.ends = { request, response };
    if (this.destroyed) {
      // Unread data would keep the stream open.
      request.resume().stream.close(constants.NGHTTP2_CANCEL);
      return;
    }
    request.on('data', (chunk: Buffer) => this.push(chunk) || request.pause());
    request.on('end', () => this.push(null));
    request.stream.once('close', () => {
      this.isCut = true;
      // What has arrived is read first.
      if (this.readableEnded) this.destroy();
      else this.once('end', () => this.destroy());
    });
    response.writeHead(200);
    this.onJoined();
  }

  override _read(): void {
    this.ends?.request.resume();
  }

  override _write(chunk: Buffer, encoding: BufferEncoding, done: () => void): void {
    if (this.ends === null) this.onJoined = () => this._write(chunk, encoding, done);
    else if (this.isCut) done();
    // A write fails only when the stream has closed, which closes this one too.
    else this.ends.response.write(chunk, () => done());
  }

  override _final(done: () => void): void {
    if (this.ends === null) {
      this.onJoined = () => this._final(done);
      return;
    }
    this.ends.response.end();
    done();
  }

  override _destroy(_error: Error | null, done: (error: null) => void): void {
    const isWhole = this.readableEnded && this.writableFinished;
    if (!isWhole && this.ends !== null) {
      // Unread data would keep the stream open.
      this.ends.request.removeAllListeners('data').resume();
      this.ends.request.stream.destroy(new Error('the connection was closed'));
    }
    done(null);
  }
}
