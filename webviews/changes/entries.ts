import { divideChange, OTHER_CHANGES } from '../../shared/divide-change';
import type { FileChange } from '../../shared/file-change';
import { fileKey } from '../../shared/file-key';
import type { ReportGroup } from '../../shared/protocol/reports';
import type { LineRange } from './lines/use-line-choice';

export interface FileEntry {
  kind: 'file';
  key: string;
  change: FileChange;
  /** What the walkthrough says of it, and the lines that it picked. */
  notes: string[];
  excerpts: LineRange[];
  startsFolded: boolean;
}

export interface HeadingEntry {
  kind: 'heading';
  key: string;
  title: string;
  /** The agent's words on the group. */
  summary: string;
  author: 'agent' | 'lazy';
  changes: FileChange[];
}

/** What a diff's page is made of, from top to bottom. */
export type Entry = FileEntry | HeadingEntry | { kind: 'prose'; key: string; body: string };

const KINDS = ['Documentation', 'Code', 'Tests', 'Generated', 'Other'] as const;
type Kind = (typeof KINDS)[number];
const OPEN_KINDS: Kind[] = ['Documentation', 'Code'];

const GENERATED =
  /(^|\/)(dist|vendor|node_modules|generated|__snapshots__)\/|\.(lock|snap|map|min\.js|min\.css|pb\.go)$|(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$/;
const TESTS = /(^|\/)(tests?|specs?|__tests__|e2e)\/|[._-](test|spec)\.\w+$|(^|\/)test_[^/]+$/;
const DOCUMENTATION =
  /(^|\/)docs?\/|\.(md|markdown|mdx|rst|adoc)$|(^|\/)(README|CHANGELOG|LICENSE)$/i;

/** `maintained` are the files that the project keeps up to date, which count as documentation. */
export function byKind(changes: readonly FileChange[], maintained: readonly string[]): Entry[] {
  const groups = new Map<Kind, FileChange[]>(KINDS.map((kind) => [kind, []]));
  const kept = new Set(maintained);
  for (const change of changes)
    groups.get(kept.has(change.path) ? 'Documentation' : kindOf(change))?.push(change);
  const present = [...groups].filter(([, own]) => own.length > 0);
  // A change of tests or pictures alone would otherwise show nothing but closed cards.
  const first = present.find(([title]) => title !== 'Generated')?.[0];
  const startsOpen = (kind: Kind): boolean => OPEN_KINDS.includes(kind) || kind === first;
  return present.flatMap(([title, own]): Entry[] => [
    {
      kind: 'heading',
      key: `kind-${title.toLowerCase()}`,
      title,
      summary: '',
      author: 'lazy',
      changes: own,
    },
    ...own.map((change) => fileEntry('', change, !startsOpen(title))),
  ]);
}

/** The agent's groups in its order, then what it left out. A group shows each of its files once. */
export function byWalkthrough(
  groups: readonly ReportGroup[],
  changes: readonly FileChange[],
): Entry[] {
  return divideChange(groups, changes).flatMap(({ id, title, summary, tier, changes: own }) => {
    const author = id === OTHER_CHANGES ? 'lazy' : 'agent';
    const entries: Entry[] = [{ kind: 'heading', key: id, title, summary, author, changes: own }];
    const files = new Map(
      own.map((change) => [change, fileEntry(id, change, tier === 'generated')]),
    );
    const [placed, whole] = [new Set<FileEntry>(), new Set<FileEntry>()];
    for (const [index, item] of (groups.find((group) => group.id === id)?.items ?? []).entries()) {
      if (item.kind === 'prose') {
        entries.push({ kind: 'prose', key: `${id} ${index}`, body: item.body });
        continue;
      }
      const named = [...files.values()].filter(({ change }) => isNamed(change, item.file));
      // Words about a folder, or about a file that has left the change, still have to be read.
      if (item.note && named.length !== 1)
        entries.push({ kind: 'prose', key: `${id} ${index}`, body: item.note });
      for (const entry of named) {
        if (item.note && named.length === 1) entry.notes.push(item.note);
        if (item.kind === 'file') whole.add(entry);
        else entry.excerpts.push({ side: item.side, line: item.start, endLine: item.end });
        if (!placed.has(entry)) entries.push(entry);
        placed.add(entry);
      }
    }
    for (const entry of whole) entry.excerpts = [];
    return entries.concat([...files.values()].filter((entry) => !placed.has(entry)));
  });
}

function fileEntry(group: string, change: FileChange, startsFolded: boolean): FileEntry {
  return {
    kind: 'file',
    key: `${group}:${fileKey(change)}`,
    change,
    notes: [],
    excerpts: [],
    startsFolded,
  };
}

function isNamed({ path, oldPath }: FileChange, given: string): boolean {
  const name = given.replace(/^\.\//, '').replace(/\/$/, '');
  return path === name || oldPath === name || path.startsWith(`${name}/`);
}

function kindOf({ path, kind }: FileChange): Kind {
  if (GENERATED.test(path)) return 'Generated';
  if (TESTS.test(path)) return 'Tests';
  if (DOCUMENTATION.test(path)) return 'Documentation';
  return kind === 'text' ? 'Code' : 'Other';
}
