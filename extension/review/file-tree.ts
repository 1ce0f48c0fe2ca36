import type { FileChange } from '../../shared/file-change';
import type { RepoPath } from '../../shared/ids';

/** VS Code takes all of a row's children at once, and stalls on thousands. */
export const ROWS_AT_ONCE = 250;

export type Layout = 'tree' | 'list';

export type Entry =
  | { kind: 'file'; change: FileChange }
  | ({ kind: 'folder'; name: string; path: RepoPath } & Group)
  /** A run of a long list's rows. */
  | ({ kind: 'range'; start: number; total: number } & Group);

interface Group {
  entries: Entry[];
  /** At any depth. */
  files: FileChange[];
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

export function arrange(files: readonly FileChange[], layout: Layout): Entry[] {
  if (layout === 'tree') return entriesIn('', files);
  return inRanges(inTreeOrder(files).map((change) => ({ kind: 'file', change })));
}

/** Folders first, as in the Explorer. */
export function inTreeOrder(files: readonly FileChange[]): FileChange[] {
  return entriesIn('', files).flatMap(filesOf);
}

export function filesOf(entry: Entry): FileChange[] {
  return entry.kind === 'file' ? [entry.change] : entry.files;
}

function entriesIn(prefix: string, files: readonly FileChange[]): Entry[] {
  const folders = new Map<string, FileChange[]>();
  const own: FileChange[] = [];
  for (const change of files) {
    const end = change.path.indexOf('/', prefix.length);
    if (end === -1) {
      own.push(change);
      continue;
    }
    const name = change.path.slice(prefix.length, end);
    const inside = folders.get(name) ?? [];
    inside.push(change);
    folders.set(name, inside);
  }
  return inRanges([
    ...[...folders]
      .sort(([one], [other]) => byName(one, other))
      .map(([name, inside]) => folderOf(name, prefix + name, inside)),
    ...own
      .sort((one, other) => byName(one.path, other.path))
      .map((change) => ({ kind: 'file' as const, change })),
  ]);
}

/** A folder that holds only a folder shares its row. */
function folderOf(name: string, path: RepoPath, files: readonly FileChange[]): Entry {
  const entries = entriesIn(`${path}/`, files);
  const only = entries.length === 1 ? entries[0] : undefined;
  if (only?.kind === 'folder') return { ...only, name: `${name}/${only.name}` };
  return { kind: 'folder', name, path, entries, files: entries.flatMap(filesOf) };
}

function inRanges(all: Entry[]): Entry[] {
  if (all.length <= ROWS_AT_ONCE) return all;
  return Array.from({ length: Math.ceil(all.length / ROWS_AT_ONCE) }, (_, index) => {
    const start = index * ROWS_AT_ONCE;
    const entries = all.slice(start, start + ROWS_AT_ONCE);
    return { kind: 'range', start, total: all.length, entries, files: entries.flatMap(filesOf) };
  });
}
