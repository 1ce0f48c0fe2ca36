import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  type Disposable,
  type Message,
} from 'vscode-jsonrpc';

/** Reads a JSON-RPC message per line. Unlike the stock reader, it bounds what it buffers. */
export class LineReader extends AbstractMessageReader {
  private deliver: DataCallback | null = null;
  private partial = '';

  /** `parse` throws for a line that is not an acceptable message. */
  constructor(
    private readonly limit: number,
    private readonly parse: (line: string) => Message,
  ) {
    super();
  }

  listen(callback: DataCallback): Disposable {
    this.deliver = callback;
    return { dispose: () => (this.deliver = null) };
  }

  /** Throws on bad input, after which the stream is of no further use. */
  push(text: string): void {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) {
        this.deliver?.(this.parse(this.partial));
        this.partial = '';
      }
      this.partial += piece;
      if (this.partial.length > this.limit) {
        throw new Error(`a control message is longer than ${this.limit} characters`);
      }
    }
  }
}

export class LineWriter extends AbstractMessageWriter {
  constructor(private readonly send: (line: string) => void) {
    super();
  }

  write(message: Message): Promise<void> {
    this.send(`${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  end(): void {
    // The stream belongs to the link, which closes it.
  }
}
