import { Check, FileInput, FileMinus, FilePlus, FileText } from 'lucide';
import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { fileTick } from '../../shared/drafts';
import type { FileChange } from '../../shared/file-change';
import { fileName, oneLine } from '../../shared/plain-text';
import { useTick } from '../review/use-drafts';
import { Icon } from '../ui/icon';
import type { Entry, FileEntry, HeadingEntry } from './entries';
import { LineCounts } from './line-counts';
import { fileId } from './staging';

const ROW_HEIGHT = 26;
const ROWS_DRAWN = 70;
const ROWS_ABOVE = 10;

/** Every file of the change, under its group. Only the rows in sight are drawn. */
export function FileIndex({ entries }: { entries: readonly Entry[] }): JSX.Element {
  const [filter, setFilter] = useState('');
  const [top, setTop] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return entries.filter((entry): entry is FileEntry | HeadingEntry =>
      entry.kind === 'file'
        ? entry.change.path.toLowerCase().includes(wanted)
        : entry.kind === 'heading' && wanted === '',
    );
  }, [entries, filter]);
  const first = Math.max(0, Math.min(top, rows.length) - ROWS_ABOVE);
  return (
    <nav class="file-index" aria-label="Files">
      <input
        type="search"
        aria-label="Filter the list of files"
        placeholder="Filter files"
        value={filter}
        onInput={({ currentTarget }) => {
          setFilter(currentTarget.value);
          scroller.current?.scrollTo(0, 0);
        }}
      />
      {rows.length === 0 && <p class="muted small">No file has that in its path.</p>}
      <div
        ref={scroller}
        class="file-rows"
        onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      >
        <div
          style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}
        >
          {rows.slice(first, first + ROWS_DRAWN).map((row) =>
            row.kind === 'file' ? (
              <FileRow key={row.key} change={row.change} />
            ) : (
              <a key={row.key} class="file-row group" href={`#${encodeURIComponent(row.key)}`}>
                <span>{oneLine(row.title)}</span>
              </a>
            ),
          )}
        </div>
      </div>
    </nav>
  );
}

function FileRow({ change }: { change: FileChange }): JSX.Element {
  const [isViewed] = useTick(fileTick(change));
  const path = fileName(change.path);
  const cut = path.lastIndexOf('/') + 1;
  const icon = {
    added: FilePlus,
    deleted: FileMinus,
    renamed: FileInput,
    modified: FileText,
    type_changed: FileText,
  }[change.status];
  return (
    <a class="file-row" href={`#${encodeURIComponent(fileId(change.path))}`} title={path}>
      <Icon of={isViewed ? Check : icon} size={14} />
      <span>
        {path.slice(cut)} <span class="muted">{path.slice(0, Math.max(cut - 1, 0))}</span>
        {isViewed && <span class="visually-hidden">, viewed</span>}
      </span>
      {change.additions !== null && <LineCounts of={[change]} />}
    </a>
  );
}
