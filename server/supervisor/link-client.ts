import {
  connect,
  type ClientHttp2Session,
  type ClientHttp2Stream,
  type OutgoingHttpHeaders,
} from 'node:http2';
import type { Duplex } from 'node:stream';
import { LINK_LIMITS, type LinkRoute } from '../../shared/link';

/** An HTTP/2 server hangs up on a client that resets more than 1,000 streams, plus 33 a second. */
const RESET_BURST = 500;
const RESET_INTERVAL_MS = 40;

/** The supervisor's end of the link. */
export class LinkClient {
  private readonly session: ClientHttp2Session;
  private readonly awaitingReset: ClientHttp2Stream[] = [];
  private resetsLeft = RESET_BURST;
  private refill: NodeJS.Timeout | undefined;

  constructor(stream: Duplex, onClose: (reason: string) => void) {
    this.session = connect('http://lazy', {
      createConnection: () => stream,
      maxSessionMemory: LINK_LIMITS.sessionMemoryMb,
      peerMaxConcurrentStreams: LINK_LIMITS.streams,
      settings: { initialWindowSize: LINK_LIMITS.streamWindow, enablePush: false },
    });
    this.session.on('connect', () => this.session.setLocalWindowSize(LINK_LIMITS.sessionWindow));
    this.session.on('error', (error: Error) => onClose(`the link failed: ${error.message}`));
    this.session.on('close', () => onClose('the link closed'));
    stream.on('end', () => onClose('the link closed'));
  }

  /** A POST unless `headers` say otherwise. A stream that fails only closes. */
  open(
    path: `/${LinkRoute}${string}`,
    headers: OutgoingHttpHeaders = {},
    { endStream } = { endStream: false },
  ): ClientHttp2Stream {
    const stream = this.session.request(
      { ':method': 'POST', ...headers, ':path': path },
      { endStream },
    );
    return stream.on('error', () => {
      // Whoever uses the stream sees it close unfinished, which is all there is to know.
    });
  }

  /** Abandons a stream, so that the daemon sees its request aborted. */
  reset(stream: ClientHttp2Stream): void {
    if (stream.closed || stream.destroyed) {
      stream.destroy();
      return;
    }
    this.awaitingReset.push(stream);
    this.sendResets();
    this.refill ??= setInterval(() => {
      this.resetsLeft++;
      this.sendResets();
      if (this.resetsLeft < RESET_BURST) return;
      clearInterval(this.refill);
      this.refill = undefined;
    }, RESET_INTERVAL_MS);
  }

  private sendResets(): void {
    for (const stream of this.awaitingReset.splice(0, this.resetsLeft)) {
      if (!stream.closed) this.resetsLeft--;
      // `close` would first end the request's body, and make half of one look whole.
      stream.destroy(new Error('the client went away'));
    }
  }
}
