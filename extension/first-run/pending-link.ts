import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { TaskLink } from './task-link';

/** Long enough to answer VS Code's question about trusting the folder. */
const KEPT_MS = 5 * 60_000;

interface Stored {
  link: TaskLink & { project: string };
  at: number;
}

/** Hands a link from the window that opens a folder to the window that then has it. */
export class PendingLink {
  constructor(private readonly path: string) {}

  leave(link: Stored['link'], now = Date.now()): void {
    mkdirSync(dirname(this.path), { recursive: true });
    writeFileSync(this.path, JSON.stringify({ link, at: now } satisfies Stored));
  }

  /** The link, once, if it is for one of these repositories. */
  take(roots: readonly string[], now = Date.now()): TaskLink | null {
    try {
      const { link, at } = JSON.parse(readFileSync(this.path, 'utf8')) as Stored;
      if (!roots.includes(link.project)) return null;
      rmSync(this.path);
      return now - at <= KEPT_MS ? link : null;
    } catch {
      // Nearly always there is no such file.
      return null;
    }
  }
}
