import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, parse } from 'node:path';
import { requireArtifactSize } from '../../shared/artifact-size';
import type { TaskRef } from '../task-ref';

export interface Draft {
  id: string;
  /** There is one draft for each key. */
  key: string;
  /** Names the `DraftKind` that sends it. */
  kind: string;
  /** What that kind needs besides the text. */
  data: unknown;
  title: string;
  submitLabel: string;
  /** Shown while the text is empty. */
  hint: string;
  /** The root of its project, if it has one. */
  project: string | null;
  /** Where the daemon keeps it, for other clients to see. */
  box: (TaskRef & { box: string }) | null;
  /** What the tab opened with, which is not the person's own writing. */
  initial: string;
  text: string;
  /** What the daemon's box held when the two last agreed. */
  synced: string;
  savedAt: number;
}

/** Unsent texts and their attachments on disk, a folder each. Every window reads the same ones. */
export class DraftStore {
  constructor(private readonly folder: string) {}

  all(): Draft[] {
    return namesIn(this.folder).flatMap((id) => this.get(id) ?? []);
  }

  get(id: string): Draft | null {
    try {
      return JSON.parse(readFileSync(this.path(id, 'draft.json'), 'utf8')) as Draft;
    } catch {
      // It has been sent, perhaps from another window.
      return null;
    }
  }

  put(draft: Draft): Draft {
    const path = this.path(draft.id, 'draft.json');
    mkdirSync(this.path(draft.id), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(draft));
    renameSync(`${path}.${process.pid}`, path);
    return draft;
  }

  update(id: string, changes: Partial<Draft>): void {
    const draft = this.get(id);
    if (draft === null) return;
    const isRewritten = changes.text !== undefined && changes.text !== draft.text;
    // The editor reloads a file only if its time has gone up.
    const savedAt = isRewritten ? Math.max(Date.now(), draft.savedAt + 1) : draft.savedAt;
    this.put({ ...draft, ...changes, savedAt });
  }

  remove(id: string): void {
    rmSync(this.path(id), { recursive: true, force: true });
  }

  attachments(id: string): string[] {
    return namesIn(this.path(id, 'files'));
  }

  /** Keeps a copy, and gives its name, which has a number if another file had the same. */
  attach(id: string, wanted: string, bytes: Uint8Array): string {
    requireArtifactSize(wanted, bytes.length);
    const taken = this.attachments(id);
    const { name: stem, ext } = parse(/^\.*$/.test(basename(wanted)) ? 'file' : wanted);
    let name = `${stem}${ext}`;
    for (let number = 2; taken.includes(name); number += 1) name = `${stem}-${number}${ext}`;
    mkdirSync(this.path(id, 'files'), { recursive: true });
    writeFileSync(this.path(id, 'files', name), bytes);
    return name;
  }

  readAttachment(id: string, name: string): Buffer {
    return readFileSync(this.path(id, 'files', name));
  }

  detach(id: string, name: string): void {
    rmSync(this.path(id, 'files', name), { force: true });
  }

  private path(id: string, ...rest: string[]): string {
    return join(this.folder, basename(id), ...rest);
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}
