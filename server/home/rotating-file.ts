import { closeSync, fstatSync, openSync, renameSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateFolder } from './layout';

/**
 * A log of bounded size: `path`, and the part before it in `path.1`. Writes are synchronous, so
 * nothing queues in memory and a crash loses no line.
 */
export class RotatingFile {
  private descriptor: number | null = null;
  private size = 0;

  constructor(
    readonly path: string,
    private readonly maxBytes: number,
  ) {}

  append(text: string): void {
    const bytes = Buffer.from(text);
    try {
      let descriptor = this.descriptor ?? this.open();
      if (this.size > 0 && this.size + bytes.length > this.maxBytes) {
        this.close();
        renameSync(this.path, `${this.path}.1`);
        descriptor = this.open();
      }
      this.size += writeSync(descriptor, bytes);
    } catch {
      // A full disk must not fail the work that is being logged. The next write opens it again.
      this.close();
    }
  }

  close(): void {
    if (this.descriptor !== null) closeSync(this.descriptor);
    this.descriptor = null;
  }

  private open(): number {
    makePrivateFolder(dirname(this.path));
    this.descriptor = openSync(this.path, 'a', 0o600);
    this.size = fstatSync(this.descriptor).size;
    return this.descriptor;
  }
}
