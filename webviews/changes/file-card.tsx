import { FileCode, FileDiff, MessageSquarePlus } from 'lucide';
import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { modeChange, STATUS_NAMES } from '../../shared/change-wording';
import { fileTick } from '../../shared/drafts';
import type { FileChange } from '../../shared/file-change';
import { counted, fileName } from '../../shared/plain-text';
import type { ProtectedFile } from '../../shared/protocol/protected';
import { useServices } from '../app/services';
import { Prose } from '../comments/passage';
import { useOpenBox } from '../comments/use-discussion';
import { Markdown } from '../markdown/markdown';
import { Card } from '../review/card';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { WhenNear } from '../ui/when-near';
import { useComparison } from './comparison';
import { DocumentChange } from './document/document-change';
import { isDocument } from './document/document-parts';
import type { FileEntry } from './entries';
import { ImageChange } from './image-change';
import { type Counts, LineCounts } from './line-counts';
import { FileLines } from './lines/file-lines';
import type { LineRange } from './lines/use-line-choice';
import { usePlacing } from './lines/use-remarks';
import { ProtectedDecision } from './protected-decision';
import { fileHref, fileId, isTarget, StagingContext } from './staging';
import { useViewModes } from './view-modes';

/** A file with more changed lines loads when asked. */
const LARGE = 1500;
const LINE_HEIGHT = 20;
const HEADER_HEIGHT = 56;

interface Props {
  entry: FileEntry;
  /** Set if the file is protected. */
  guarded: ProtectedFile | undefined;
}

export function FileCard({ entry, guarded }: Props): JSX.Element {
  const { change, notes, excerpts } = entry;
  const { editor } = useServices().platform;
  const { task, to, scope } = useComparison();
  const { loadsAll, target } = useContext(StagingContext);
  const isAimedAt = isTarget(change, target);
  const line = isAimedAt ? (target?.lines ?? null) : null;
  const { files: mode } = useViewModes();
  const [own, setOwn] = useState<{
    mode: string;
    line: LineRange | null;
    isSource: boolean;
  } | null>(null);
  const [showsAll, setShowsAll] = useState(false);
  const [isAskedFor, setAskedFor] = useState(false);
  const [part, setPart] = useState<Counts | null>(null);
  const placeOf = usePlacing(change);
  const openBox = useOpenBox();

  const hasLines = changedLines(change) > 0;
  const isLarge = changedLines(change) > LARGE;
  const canPresent = isDocument(change) && hasLines && !isLarge;
  const isSource =
    own?.mode === mode && own.line === line ? own.isSource : mode === 'source' || line !== null;
  const isPresented = canPresent && !isSource;

  function comment(): void {
    const side = change.newBlob === null ? 'old' : 'new';
    if (isPresented && placeOf) return openBox(placeOf({ side, line: 1, endLine: 1 }, 'document'));
    const card =
      document.querySelector('[data-card][data-current]') ??
      document.getElementById(fileId(change.path));
    card?.querySelector<HTMLElement>(':is(.added, .removed) > .line-button')?.focus();
  }

  function body(): JSX.Element {
    if (change.kind === 'image') return <ImageChange change={change} />;
    if (!hasLines) return <p class="file-note">{withoutLines(change)}</p>;
    if (isPresented) return <DocumentChange change={change} />;
    if (isLarge && !isAskedFor && line === null) {
      return (
        <p class="file-note">
          {counted(changedLines(change), 'changed line')}.{' '}
          <Button onClick={() => setAskedFor(true)}>Load diff</Button>
        </p>
      );
    }
    const key = `${change.oldBlob} ${change.newBlob}`;
    return (
      <FileLines
        key={key}
        change={change}
        excerpts={showsAll ? [] : excerpts}
        target={line}
        onPartShown={setPart}
        height={bodyHeight(change)}
      />
    );
  }

  return (
    <Card
      id={fileId(change.path)}
      name={fileName(change.path)}
      title={<FileTitle change={change} />}
      facts={<FileFacts change={change} part={part} isProtected={guarded !== undefined} />}
      tick={scope === null ? undefined : fileTick(change)}
      startsFolded={startsFolded({ entry, guarded })}
      isAskedFor={isAimedAt}
      isFlush
      actions={
        <>
          {excerpts.length > 0 && !isPresented && (
            <Button look="quiet small" pressed={showsAll} onClick={() => setShowsAll(!showsAll)}>
              Full diff
            </Button>
          )}
          {canPresent && (
            <Button look="quiet small" onClick={() => setOwn({ mode, line, isSource: !isSource })}>
              {isSource ? 'Show as a document' : 'Show source'}
            </Button>
          )}
          {placeOf && hasLines && (
            <Button
              look="quiet small"
              icon={MessageSquarePlus}
              label={isPresented ? 'Comment on this document' : 'Choose a line to comment on'}
              shortcut="c"
              onClick={comment}
            />
          )}
          {editor && scope && (
            <Button
              look="quiet small"
              icon={FileDiff}
              label="Open the diff in the editor"
              onClick={() => editor.openDiff(task, change.path, scope)}
            />
          )}
          {editor && change.newBlob !== null && (
            <Button
              look="quiet small"
              icon={FileCode}
              label="Open the file in the editor"
              onClick={() => editor.openFile(task, change.path)}
            />
          )}
          {guarded &&
            (scope?.kind === 'branch' || scope?.kind === 'region' ? (
              <ProtectedDecision file={guarded} head={to} change={change} />
            ) : (
              // A decision is about the file's whole change, and this is only a part of it.
              <a class="small" href={fileHref(task, change.path)}>
                Decide on its whole diff
              </a>
            ))}
        </>
      }
    >
      {(notes.length > 0 || guarded?.justification) && (
        <div class="file-words stack tight">
          {notes.map((note) => (
            <Prose text={note} section="walkthrough" />
          ))}
          {guarded?.justification && (
            <Markdown text={`The agent's reason for this change: ${guarded.justification}`} />
          )}
        </div>
      )}
      <WhenNear height={bodyHeight(change)} isWanted={loadsAll || isAimedAt}>
        {body}
      </WhenNear>
    </Card>
  );
}

/** A guess at the room that its card takes. */
export function cardHeight(card: Props): number {
  return HEADER_HEIGHT + (startsFolded(card) ? 0 : bodyHeight(card.entry.change));
}

function startsFolded({ entry, guarded }: Props): boolean {
  return entry.startsFolded && guarded === undefined;
}

function bodyHeight(change: FileChange): number {
  const lines = changedLines(change);
  return (
    LINE_HEIGHT *
    (lines > LARGE || lines === 0
      ? 3
      : Math.min(lines, 200) + (change.status === 'modified' ? 6 : 0))
  );
}

function changedLines({ additions, deletions }: FileChange): number {
  return (additions ?? 0) + (deletions ?? 0);
}

function withoutLines({ additions, oldBlob, newBlob }: FileChange): string {
  if (oldBlob === newBlob) return 'Its content is the same.';
  return additions === null ? 'A binary file, which has no lines to show.' : 'An empty file.';
}

function FileTitle({ change: { path, oldPath } }: { change: FileChange }): JSX.Element {
  return (
    <span class="mono">
      {oldPath !== null && <span class="muted">{fileName(oldPath)} → </span>}
      {fileName(path)}
    </span>
  );
}

function FileFacts({
  change,
  part,
  isProtected,
}: {
  change: FileChange;
  /** What an excerpt shows of the change. */
  part: Counts | null;
  isProtected: boolean;
}): JSX.Element {
  const { status, kind, additions, path } = change;
  const tone = status === 'added' ? 'good' : status === 'deleted' ? 'bad' : '';
  const mode = modeChange(change);
  return (
    <>
      <CopyButton text={path} label="Copy the path" />
      {part && (
        <span class="wide-only">
          <LineCounts of={[part]} /> of
        </span>
      )}
      {additions !== null && <LineCounts of={[change]} />}
      {status !== 'modified' && <span class={`badge ${tone}`}>{STATUS_NAMES[status]}</span>}
      {kind === 'link' && <span class="badge warn">Symbolic link</span>}
      {kind === 'submodule' && <span class="badge">Submodule</span>}
      {mode !== null && <span class="badge warn">{mode}</span>}
      {isProtected && <span class="badge warn">Protected</span>}
    </>
  );
}
