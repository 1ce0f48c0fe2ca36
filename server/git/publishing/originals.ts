import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { link, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { blockingParent, entryAt, entryInside, mapInBatches } from '../disk';
import { onDisk, toRawPath, type RawPath } from '../raw-path';

/**
 * Hard links to the files that git is about to replace, which it does by unlinking them. An undo
 * then needs no disk space and no filter. Where links cannot be made, it asks git for the files.
 */
export class Originals {
  constructor(
    private readonly root: string,
    private readonly folder: string,
  ) {}

  async keep(paths: readonly RawPath[]): Promise<void> {
    if (paths.length === 0) return;
    await mkdir(this.folder, { recursive: true });
    await mapInBatches(paths, async (path) => {
      if ((await entryInside(this.root, path))?.isFile() !== true) return;
      await link(onDisk(this.root, path), this.placeOf(path)).catch(() => {
        // The git dir is on another disk, or on one that has no hard links.
      });
    });
  }

  /** Whether this is still the very file that was kept, so that git has not written to it. */
  async isOriginal(path: RawPath, entry: Stats): Promise<boolean> {
    const kept = await entryAt(this.placeOf(path));
    return kept !== null && kept.ino === entry.ino && kept.dev === entry.dev;
  }

  /** Only where nothing else has the name. */
  async putBack(paths: readonly RawPath[]): Promise<void> {
    await mapInBatches(paths, async (path) => {
      if ((await entryAt(this.placeOf(path))) === null) return;
      if ((await blockingParent(this.root, path)) !== null) return;
      const folder = Buffer.from(dirname(`${toRawPath(this.root)}/${path}`), 'latin1');
      try {
        await mkdir(folder, { recursive: true });
        await link(this.placeOf(path), onDisk(this.root, path));
      } catch {
        // Either the file is there, or git gets its turn to write it and says what is wrong.
      }
    });
  }

  private placeOf(path: RawPath): string {
    return join(this.folder, createHash('sha256').update(path).digest('hex'));
  }
}
