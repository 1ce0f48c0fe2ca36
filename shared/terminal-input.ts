import type { TerminalSize } from './link';
import type { Input } from './protocol/methods';

const BYTES_AT_ONCE = 48 * 1024;

type Send = <Name extends 'lazy/terminals/write' | 'lazy/terminals/resize'>(
  method: Name,
  params: Input<Name>,
) => Promise<unknown>;

/** A client's keys and sizes on their way to one terminal: in order, and no faster than it takes them. */
export class TerminalInput {
  private waiting: Uint8Array[] = [];
  private sent: Promise<void> = Promise.resolve();
  private resized: Promise<void> = Promise.resolve();
  private size: TerminalSize | null = null;

  constructor(
    private readonly terminal: string,
    private readonly send: Send,
  ) {}

  /** Resolves when the terminal has taken it, or is gone. */
  write(data: string | Uint8Array): Promise<void> {
    this.waiting.push(typeof data === 'string' ? new TextEncoder().encode(data) : data);
    return this.inOrder(async () => {
      // Keys that were pressed during the last write go together.
      const binary = this.waiting.splice(0).map(binaryOf).join('');
      for (let at = 0; at < binary.length; at += BYTES_AT_ONCE) {
        const piece = btoa(binary.slice(at, at + BYTES_AT_ONCE));
        await this.send('lazy/terminals/write', { terminal: this.terminal, data: piece });
      }
    });
  }

  end(): Promise<void> {
    const params = { terminal: this.terminal, data: '', end: true };
    return this.inOrder(() => this.send('lazy/terminals/write', params));
  }

  /** Of several sizes in a row, only the last has to arrive. */
  resize(size: TerminalSize): void {
    this.size = size;
    this.resized = this.resized.then(async () => {
      const latest = this.size;
      this.size = null;
      if (latest === null) return;
      await this.send('lazy/terminals/resize', { terminal: this.terminal, size: latest }).catch(
        isReportedByOutput,
      );
    });
  }

  private inOrder(step: () => Promise<unknown>): Promise<void> {
    return (this.sent = this.sent.then(step).then(() => undefined, isReportedByOutput));
  }
}

/** A terminal that has ended, or a lost connection, also ends the output, whose reader says so. */
function isReportedByOutput(): undefined {
  return undefined;
}

function binaryOf(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192)
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return binary;
}
