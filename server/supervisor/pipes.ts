import { execFile } from 'node:child_process';
import { closeSync, constants, openSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';

const BATCH = 16;

export interface Pipe {
  reader: Socket;
  /** A descriptor to hand to a child, and then to close. */
  writer: number;
}

/**
 * Real pipes for children's output. Node would give them sockets, and on Linux a script that
 * writes to /dev/stdout or /dev/stderr cannot open those.
 */
export class Pipes {
  private readonly spare: string[] = [];
  private made = 0;
  private making: Promise<void> | null = null;
  private isAvailable = process.platform === 'linux';

  constructor(private readonly folder: string) {
    void this.refill();
  }

  /** Null where there is no `mkfifo`, or no need of it. */
  async take(): Promise<Pipe | null> {
    const path = await this.next();
    if (path === undefined) return null;
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    unlinkSync(path);
    return { reader: new Socket({ fd, readable: true, writable: false }), writer };
  }

  /** The same for a child's input. */
  async takeForInput(): Promise<{ reader: number; writer: Socket } | null> {
    const path = await this.next();
    if (path === undefined) return null;
    // Each end can be opened at once only while the other is open.
    const opener = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const fd = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
    const reader = openSync(path, constants.O_RDONLY);
    closeSync(opener);
    unlinkSync(path);
    const writer = new Socket({ fd, readable: false, writable: true });
    return { reader, writer: writer.once('finish', () => writer.destroy()) };
  }

  private async next(): Promise<string | undefined> {
    while (this.spare.length === 0 && this.isAvailable) await this.refill();
    return this.spare.pop();
  }

  private refill(): Promise<void> {
    if (!this.isAvailable) return Promise.resolve();
    return (this.making ??= new Promise((resolve) => {
      const paths = Array.from({ length: BATCH }, () => join(this.folder, `pipe-${this.made++}`));
      execFile('mkfifo', ['-m', '600', ...paths], (error) => {
        // Sockets will do for nearly every program, so this is no reason to refuse a process.
        if (error) this.isAvailable = false;
        else this.spare.push(...paths);
        this.making = null;
        resolve();
      });
    }));
  }
}
