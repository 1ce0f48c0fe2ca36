import './changes.css';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { fileTick, tickKey } from '../../shared/drafts';
import type { FileChange } from '../../shared/file-change';
import { counted, oneLine } from '../../shared/plain-text';
import type { ProtectedFile } from '../../shared/protocol/protected';
import { useAddress } from '../app/services';
import { Passage, Prose } from '../comments/passage';
import { useCell } from '../data/cell';
import { HeadingLink } from '../markdown/markdown';
import { useReview } from '../review/task-scope';
import { Button } from '../ui/button';
import { useMedia } from '../ui/use-media';
import { WhenNear } from '../ui/when-near';
import { type Comparison, ComparisonContext } from './comparison';
import { DiffToolbar } from './diff-toolbar';
import { isDocument } from './document/document-parts';
import type { Entry, HeadingEntry } from './entries';
import { cardHeight, FileCard } from './file-card';
import { FileIndex } from './file-index';
import { LineCounts } from './line-counts';
import { fileId, isTarget, StagingContext, targetOf } from './staging';
import { useKeptPlace } from './use-kept-place';
import { ViewModeButtons } from './view-modes';

const ENTRIES_AT_ONCE = 20;
const HEADING_HEIGHT = 48;
const PHONE = '(max-width: 700px)';
const NONE: readonly ProtectedFile[] = [];

interface Props {
  comparison: Comparison;
  entries: readonly Entry[];
  guarded?: readonly ProtectedFile[];
  /** The caller's own controls, at the start of the toolbar. */
  tools?: ComponentChildren;
  /** More of them, which a phone folds away. */
  options?: ComponentChildren;
  /** What stands above and below the files. */
  before?: ComponentChildren;
  after?: ComponentChildren;
}

/** Any diff: its toolbar, the list of its files, and their cards, which fill in as the reader nears them. */
export function DiffView({
  comparison,
  entries,
  guarded = NONE,
  tools,
  options,
  before,
  after,
}: Props): JSX.Element {
  const { fragment } = useAddress();
  const keptPlace = useKeptPlace(comparison);
  const [loadsAll, setLoadsAll] = useState(false);
  const isCompact = useMedia(PHONE);
  const [showsIndex, setShowsIndex] = useState(false);
  const staging = useMemo(() => ({ loadsAll, target: targetOf(fragment) }), [loadsAll, fragment]);
  const changes = useMemo(
    () => [...new Set(entries.flatMap((entry) => (entry.kind === 'file' ? entry.change : [])))],
    [entries],
  );
  const hasDocuments = useMemo(() => changes.some(isDocument), [changes]);

  // Kept apart from the toolbar, which renders again with each line of an agent's progress.
  const cards = useMemo(() => {
    const byPath = new Map(guarded.map((file) => [file.path, file]));
    const isAimedAt = (entry: Entry): boolean =>
      entry.kind === 'file'
        ? isTarget(entry.change, staging.target) || fileId(entry.change.path) === keptPlace
        : entry.key === fragment;
    const heightOf = (entry: Entry): number =>
      entry.kind === 'file'
        ? cardHeight({ entry, guarded: byPath.get(entry.change.path) })
        : HEADING_HEIGHT;
    return batchesOf(entries).map((batch, index) => (
      <WhenNear
        key={index}
        height={batch.reduce((sum, entry) => sum + heightOf(entry), 0)}
        isWanted={index === 0 || loadsAll || batch.some(isAimedAt)}
      >
        {() =>
          batch.map((entry) =>
            entry.kind === 'file' ? (
              <FileCard key={entry.key} entry={entry} guarded={byPath.get(entry.change.path)} />
            ) : entry.kind === 'heading' ? (
              <GroupHeading key={entry.key} entry={entry} />
            ) : (
              <div key={entry.key} class="group-words">
                <Prose text={entry.body} section="walkthrough" />
              </div>
            ),
          )
        }
      </WhenNear>
    ));
  }, [entries, guarded, staging]);

  return (
    <ComparisonContext.Provider value={comparison}>
      <StagingContext.Provider value={staging}>
        <DiffToolbar
          isCompact={isCompact}
          tools={tools}
          options={options}
          totals={
            <>
              <span class="grow muted small diff-totals">
                {counted(changes.length, 'file')} <LineCounts of={changes} />
                {comparison.scope !== null && <ViewedCount changes={changes} />}
              </span>
              {isCompact && changes.length > 1 && (
                <Button
                  look="small"
                  expanded={showsIndex}
                  onClick={() => setShowsIndex(!showsIndex)}
                >
                  Files
                </Button>
              )}
            </>
          }
          modes={
            <>
              {changes.length > 0 && (
                <Button
                  look="quiet small"
                  whyNot={loadsAll ? 'They are all being loaded.' : null}
                  onClick={() => setLoadsAll(true)}
                >
                  Load all diffs
                </Button>
              )}
              <ViewModeButtons hasDocuments={hasDocuments} />
            </>
          }
        />
        <div class="diff-columns">
          {changes.length > 1 && (showsIndex || !isCompact) && <FileIndex entries={entries} />}
          <div class="stack diff-cards">
            {before}
            {cards}
            {after}
          </div>
        </div>
      </StagingContext.Provider>
    </ComparisonContext.Provider>
  );
}

function GroupHeading({
  entry: { key, title, summary, author, changes },
}: {
  entry: HeadingEntry;
}): JSX.Element {
  const heading = (
    <h2>
      {oneLine(title)} <span class="muted small">{counted(changes.length, 'file')}</span>
      <HeadingLink id={key} />
    </h2>
  );
  return (
    <div id={key} class="group-words stack tight">
      {author === 'lazy' ? (
        <>
          {heading}
          {summary !== '' && <p class="muted">{summary}</p>}
        </>
      ) : (
        <>
          <Passage quote={oneLine(title)} section="walkthrough" label="Comment on this section">
            {heading}
          </Passage>
          {summary !== '' && <Prose text={summary} section="walkthrough" />}
        </>
      )}
    </div>
  );
}

function ViewedCount({ changes }: { changes: readonly FileChange[] }): JSX.Element | null {
  const ticked = useCell(useReview().ticks.keys);
  const count = useMemo(
    () =>
      ticked.size === 0
        ? 0
        : changes.filter((change) => ticked.has(tickKey(fileTick(change)))).length,
    [changes, ticked],
  );
  return count === 0 ? null : <span> · {count.toLocaleString('en')} viewed</span>;
}

function batchesOf(entries: readonly Entry[]): Entry[][] {
  return Array.from({ length: Math.ceil(entries.length / ENTRIES_AT_ONCE) }, (_, index) =>
    entries.slice(index * ENTRIES_AT_ONCE, (index + 1) * ENTRIES_AT_ONCE),
  );
}
