import { execFile } from 'node:child_process';
import { constants, openSync, unlinkSync } from 'node:fs';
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
    while (this.spare.length === 0 && this.isAvailable) await this.refill();
    const path = this.spare.pop();
    if (path === undefined) return null;
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    unlinkSync(path);
    return { reader: new Socket({ fd, readable: true, writable: false }), writer };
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
