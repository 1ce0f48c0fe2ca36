import { type CancellationToken, ResponseError } from 'vscode-jsonrpc';
import { formatMib, LIMITS } from './limits';
import type { ReportProgress } from './progress';
import type { Input, MethodName, Result } from './protocol/methods';
import { type Problem, Refusal } from './refusal';
import {
  type Change,
  type DaemonNotifications,
  type InitializationOptions,
  type InitializeResult,
  PROTOCOL_VERSION,
  type RefusalData,
} from './wire';

/** JSON-RPC over one connection. An editor brings its own, so that LSP shares the connection. */
export interface Channel {
  initialize(options: InitializationOptions): Promise<unknown>;
  request(method: string, params: object, token?: CancellationToken): Promise<unknown>;
  notify(method: string, params: object): Promise<void>;
  onNotification(method: string, listener: (params: unknown) => void): void;
}

/** What carries a channel. */
export interface Line<Bytes> {
  channel: Channel;
  isClosed(): boolean;
  onClose(listener: () => void): { dispose(): void };
  fromBase64(data: string): Bytes;
  /** Why it closed, for a line that knows more than that it did. */
  whyLost?(): Problem;
}

type StreamEvent = DaemonNotifications['lazy/stream/data' | 'lazy/stream/close'];

interface Page {
  items: unknown[];
  next: string | null;
}

export type PagedMethod = {
  [Name in MethodName]: Result<Name> extends Page ? Name : never;
}[MethodName];

/** A typed connection to a daemon. Every failure is a `Refusal`. */
export class ProtocolClient<Bytes extends Uint8Array> {
  private readonly channel: Channel;
  private readonly progress = new Map<string | number, ReportProgress>();
  private readonly streams = new Map<string, (event: StreamEvent) => void>();
  private nextToken = 0;

  constructor(private readonly line: Line<Bytes>) {
    this.channel = line.channel;
    this.on('lazy/progress/report', ({ token, event }) => this.progress.get(token)?.(event));
    this.on('lazy/stream/data', (event) => this.streams.get(event.stream)?.(event));
    this.on('lazy/stream/close', (event) => this.streams.get(event.stream)?.(event));
  }

  async initialize(as: 'human' | 'builder' = 'human'): Promise<InitializeResult['lazy']> {
    try {
      const result = await this.channel.initialize({ protocol: PROTOCOL_VERSION, as });
      return (result as InitializeResult).lazy;
    } catch (error) {
      throw this.asRefusal(error);
    }
  }

  call<Name extends MethodName>(
    method: Name,
    params: Input<Name>,
    progress?: ReportProgress,
  ): Promise<Result<Name>> {
    return this.request(method, params, progress) as Promise<Result<Name>>;
  }

  /** Every item of a paged method. */
  async all<Name extends PagedMethod>(
    method: Name,
    params: Input<Name>,
  ): Promise<Result<Name>['items']> {
    const pages: unknown[][] = [];
    let cursor: string | undefined;
    do {
      const page = (await this.request(method, { ...params, cursor })) as Page;
      pages.push(page.items);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
    return pages.flat() as Result<Name>['items'];
  }

  /** For a method that is not known until run time. */
  async request(
    method: string,
    params: object,
    progress?: ReportProgress,
    token?: CancellationToken,
  ): Promise<unknown> {
    // The daemon would hang up before reading which request it was refusing.
    if (new TextEncoder().encode(JSON.stringify(params)).length > LIMITS.protocolMessage - 1024) {
      const message = `The request is over the limit of ${formatMib(LIMITS.protocolMessage)}.`;
      throw new Refusal('message_too_large', message, { next: 'Send less in one request.' });
    }
    if (this.line.isClosed()) throw this.lost();
    const progressToken = progress && (this.nextToken += 1);
    if (progress && progressToken) this.progress.set(progressToken, progress);
    try {
      return await this.channel.request(method, { ...params, progressToken }, token);
    } catch (error) {
      throw this.asRefusal(error);
    } finally {
      if (progressToken) this.progress.delete(progressToken);
    }
  }

  /**
   * Reads a stream to its end, or until `signal` aborts. Each chunk is acknowledged when the next is
   * asked for.
   */
  async *read(stream: string, signal?: AbortSignal): AsyncGenerator<Bytes> {
    const events: (StreamEvent | 'lost')[] = [];
    let wake = (): void => undefined;
    const push = (event: StreamEvent | 'lost'): void => {
      events.push(event);
      wake();
    };
    this.streams.set(stream, push);
    const lost = this.line.onClose(() => push('lost'));
    const onAbort = (): void => wake();
    signal?.addEventListener('abort', onAbort);
    try {
      await this.call('lazy/stream/attach', { stream });
      while (!signal?.aborted) {
        const event = events.shift();
        if (event === undefined) await new Promise<void>((resolve) => (wake = resolve));
        else if (event === 'lost') throw this.lost();
        else if (!('data' in event)) {
          if (event.error === undefined) return;
          throw Refusal.from(event.error);
        } else {
          const bytes = this.line.fromBase64(event.data);
          yield bytes;
          this.notify('lazy/stream/ack', { stream, offset: event.offset + bytes.length });
        }
      }
    } finally {
      lost.dispose();
      signal?.removeEventListener('abort', onAbort);
      this.streams.delete(stream);
      this.notify('lazy/stream/close', { stream });
    }
  }

  onChange(listener: (changes: Change[]) => void): void {
    this.on('lazy/events/changed', ({ changes }) => listener(changes));
  }

  private on<Name extends keyof DaemonNotifications>(
    name: Name,
    listener: (params: DaemonNotifications[Name]) => void,
  ): void {
    this.channel.onNotification(name, (params) => listener(params as DaemonNotifications[Name]));
  }

  private notify<Name extends MethodName>(method: Name, params: Input<Name>): void {
    if (this.line.isClosed()) return;
    // A write that fails closes the socket, and readers hear of it that way.
    this.channel.notify(method, params).catch(() => undefined);
  }

  /** What to tell a person once the connection has ended. */
  lost(): Refusal {
    const problem = this.line.whyLost?.();
    return problem === undefined ? connectionLost() : Refusal.from(problem);
  }

  private asRefusal(error: unknown): Refusal {
    if (!(error instanceof ResponseError)) return this.lost();
    const data = error.data as RefusalData | undefined;
    if (data?.remedy !== undefined) return new Refusal(data.code, error.message, data.remedy);
    if (this.line.isClosed()) return this.lost();
    return new Refusal('protocol_error', error.message, {
      next: 'docs/protocol.md has the rules.',
    });
  }
}

function connectionLost(): Refusal {
  return new Refusal('connection_lost', 'The connection to the daemon was lost.', {
    next: 'The next command starts it again, and unfinished work carries on.',
    command: 'lazy list',
  });
}
