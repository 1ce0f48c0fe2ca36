import {
  createServer,
  type Http2ServerRequest,
  type Http2ServerResponse,
  type ServerHttp2Session,
} from 'node:http2';
import type { Duplex } from 'node:stream';
import {
  COMPLETE_TRAILER,
  LINK_LIMITS,
  SILENT_TICKS_ALLOWED,
  type ControlMethod,
} from '../../../shared/link';
import { messageOf } from '../../../shared/refusal';
import { errorCode } from '../../home/error-code';
import { Control, type Params, type Result } from './control';

/** How a socket reports a peer that has gone with something unread. */
const HANG_UPS = ['ECONNRESET', 'EPIPE'];

export interface LinkOptions {
  stream: Duplex;
  heartbeatMs: number;
  /** Takes every stream but the control stream. If it throws, the link is closed. */
  onRequest(request: Http2ServerRequest, response: Http2ServerResponse): void;
}

/** The daemon's end of a link. Whatever the supervisor sends, the worst result is that it closes. */
export class Link {
  /** Resolves to the reason. */
  readonly closed: Promise<string>;
  /** Null while the link is open. */
  closeReason: string | null = null;
  /** Set while the runner has the supervisor paused, when its silence means nothing. */
  isPeerPaused = false;

  private readonly attached: Promise<void>;
  private readonly ticker: NodeJS.Timeout;
  private onAttached!: () => void;
  private onClosed!: (reason: string) => void;
  private session: ServerHttp2Session | null = null;
  private control: Control | null = null;
  private isBeating = false;
  private urgentRequests = 0;
  private silentTicks = 0;

  constructor(private readonly options: LinkOptions) {
    this.closed = new Promise((resolve) => (this.onClosed = resolve));
    this.attached = new Promise((resolve) => (this.onAttached = resolve));
    this.ticker = setInterval(() => this.tick(), options.heartbeatMs).unref();

    const server = createServer({
      maxSessionMemory: LINK_LIMITS.sessionMemoryMb,
      settings: {
        maxConcurrentStreams: LINK_LIMITS.streams,
        initialWindowSize: LINK_LIMITS.daemonWindow,
        maxFrameSize: LINK_LIMITS.daemonWindow,
      },
    });
    const onEnd = (): void => this.close('the supervisor ended');
    const onError = (error: unknown): void => {
      if (HANG_UPS.includes(errorCode(error) ?? '')) onEnd();
      else this.close(`the link failed: ${messageOf(error)}`);
    };
    server.on('sessionError', onError);
    server.on('session', (session) => {
      this.session = session;
      session.on('close', onEnd).on('goaway', onEnd);
      session.setLocalWindowSize(LINK_LIMITS.sessionWindow);
    });
    server.on('request', (request, response) => {
      try {
        this.accept(request, response);
      } catch (error) {
        this.close(`the supervisor broke the protocol: ${messageOf(error)}`);
      }
    });

    const { stream } = options;
    stream.on('error', onError).on('end', onEnd).on('close', onEnd);
    if (stream.destroyed || stream.readableEnded) onEnd();
    else server.emit('connection', stream);
  }

  /** Rejects if the link closes first. A supervisor that leaves it unanswered loses the link. */
  async ask<Method extends ControlMethod>(
    method: Method,
    params: Params<Method>,
  ): Promise<Result<Method>> {
    await this.attached;
    this.urgentRequests++;
    try {
      return await this.askPatiently(method, params);
    } finally {
      this.urgentRequests--;
      this.silentTicks = 0;
    }
  }

  /** Like `ask`, for an answer that may take any length of time. */
  async askPatiently<Method extends ControlMethod>(
    method: Method,
    params: Params<Method>,
  ): Promise<Result<Method>> {
    if (this.control === null) throw new Error(this.closeReason ?? 'the link is not up yet');
    return this.control.ask(method, params);
  }

  close(reason: string): void {
    if (this.closeReason !== null) return;
    this.closeReason = reason;
    clearInterval(this.ticker);
    this.control?.dispose();
    this.control = null;
    this.onAttached();
    this.onClosed(reason);
    // Not from inside one of the session's own callbacks, where Node does not expect it.
    setImmediate(() => {
      this.session?.destroy();
      this.options.stream.destroy();
    });
  }

  private accept(request: Http2ServerRequest, response: Http2ServerResponse): void {
    if (this.closeReason !== null) return;
    if (request.url !== '/control') {
      response.addTrailers({ [COMPLETE_TRAILER]: '1' });
      this.options.onRequest(request, response);
      return;
    }
    if (this.control !== null) throw new Error('it opened a second control stream');
    this.control = new Control(request, response, (detail) => this.close(detail));
    request.on('end', () => this.close('the supervisor ended'));
    response.on('close', () => this.close('the supervisor ended'));
    this.onAttached();
  }

  private tick(): void {
    const isOverdue = this.urgentRequests > 0 && !this.isPeerPaused;
    if (isOverdue && ++this.silentTicks > SILENT_TICKS_ALLOWED) {
      this.close('the supervisor stopped answering');
    }
    // One beat at a time, so that they do not pile up behind a paused container.
    if (this.control === null || this.isBeating) return;
    this.isBeating = true;
    this.askPatiently('heartbeat', {}).then(
      () => (this.isBeating = false),
      (error: unknown) => this.close(`the heartbeat failed: ${messageOf(error)}`),
    );
  }
}
