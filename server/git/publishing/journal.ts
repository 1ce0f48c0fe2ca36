import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { entryAt, namesIn } from '../disk';
import type { PublishIntent } from './intent';

type Span = Pick<PublishIntent, 'from' | 'to'>;

const MARKER = /^lazy-writing-([0-9a-f]+)-([0-9a-f]+)$/;

/** The files in a checkout's git dir that tell how far a publish got. */
export class Journal {
  readonly index: string;
  readonly lock: string;
  /** The index as it was, for going back if the branch cannot be moved. */
  readonly indexBefore: string;
  /** A private copy of the index. While it has this name, no file has been written. */
  readonly draft: string;
  /** An index for comparing files by their content. */
  readonly probe: string;
  /** What git says that the user has staged. */
  readonly staged: string;
  /** The folder of `Originals`. */
  readonly originals: string;
  /** Room for an undo's own files. */
  readonly scratch: string;

  constructor(private readonly gitDir: string) {
    this.index = join(gitDir, 'index');
    this.lock = join(gitDir, 'index.lock');
    this.indexBefore = join(gitDir, 'lazy-index-before');
    this.draft = join(gitDir, 'lazy-index-draft');
    this.probe = join(gitDir, 'lazy-index-probe');
    this.staged = join(gitDir, 'lazy-index-staged');
    this.originals = join(gitDir, 'lazy-originals');
    this.scratch = join(gitDir, 'lazy-undo');
  }

  /** The draft's name from the moment that files may have been written. */
  marker({ from, to }: Span): string {
    return join(this.gitDir, `lazy-writing-${from}-${to}`);
  }

  async markedSpan(): Promise<Span | null> {
    for (const name of await namesIn(this.gitDir)) {
      const [, from, to] = MARKER.exec(name) ?? [];
      if (from !== undefined && to !== undefined) return { from, to };
    }
    return null;
  }

  async hasIndexBefore(): Promise<boolean> {
    return (await entryAt(this.indexBefore)) !== null;
  }

  /** Removes all but the lock and the marker. Only the lock's holder may call it. */
  async sweep(): Promise<void> {
    const leftovers = (await namesIn(this.gitDir)).filter(
      (name) => /^lazy-(index-|undo$|originals$|writing-)/.test(name) && !MARKER.test(name),
    );
    await Promise.all(
      leftovers.map((name) => rm(join(this.gitDir, name), { recursive: true, force: true })),
    );
  }
}
