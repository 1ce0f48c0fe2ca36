import './document.css';
import { Plus, UnfoldVertical } from 'lucide';
import { createContext, type JSX } from 'preact';
import { useContext, useMemo, useState } from 'preact/hooks';
import type { AnchorSide } from '../../../shared/anchor';
import type { FileChange } from '../../../shared/file-change';
import { counted } from '../../../shared/plain-text';
import { useOpenBox } from '../../comments/use-discussion';
import { revealHidden } from '../../highlight/stretches';
import { CommentOnBlock } from '../../markdown/code-block';
import { type BlockProps, BLOCKS, MarkdownTree } from '../../markdown/markdown';
import type { MarkdownNode } from '../../markdown/markdown-tree';
import { Button } from '../../ui/button';
import { Loaded } from '../../ui/loaded';
import type { DiffLine } from '../lines/diff-lines';
import type { LineRange } from '../lines/use-line-choice';
import { useLines } from '../lines/use-lines';
import { type Remark, usePlacing, useRemarks } from '../lines/use-remarks';
import { changedDocument, type DocumentPart } from './document-parts';

interface Setting {
  side: AnchorSide;
  added: ReadonlySet<number>;
  /** By the first line of the block that they stand under. */
  remarks: ReadonlyMap<number, Remark[]>;
  comment: ((range: LineRange) => void) | null;
}

const SettingContext = createContext<Setting>({
  side: 'new',
  added: new Set(),
  remarks: new Map(),
  comment: null,
});

/** A Markdown file as the document that it is, with its changes marked. */
export function DocumentChange({ change }: { change: FileChange }): JSX.Element {
  const lines = useLines(change, 'whole');
  return <Loaded reading={lines}>{(all) => <ChangedText change={change} lines={all} />}</Loaded>;
}

function ChangedText({
  change,
  lines,
}: {
  change: FileChange;
  lines: readonly DiffLine[];
}): JSX.Element {
  const remarks = useRemarks(change, 'document');
  const placeOf = usePlacing(change);
  const openBox = useOpenBox();
  const ownSide = change.newBlob === null ? 'old' : 'new';
  const talkedAbout = remarks.filter(({ side }) => side === ownSide).map(({ line }) => line);
  const { side, parts, added } = useMemo(
    () => changedDocument(change, lines, talkedAbout),
    [lines, talkedAbout.join()],
  );

  const starts = useMemo(() => blockStarts(parts.flatMap(({ nodes }) => nodes)), [parts]);
  const byBlock = new Map<number, Remark[]>();
  for (const remark of remarks) {
    const start =
      (remark.side === side ? starts.findLast((line) => line <= remark.line) : undefined) ?? 0;
    byBlock.set(start, [...(byBlock.get(start) ?? []), remark]);
  }
  const comment = placeOf && ((range: LineRange): void => openBox(placeOf(range, 'document')));

  return (
    <SettingContext.Provider value={{ side, added, remarks: byBlock, comment }}>
      <div class={`document stack tight ${side}`}>
        {side === 'old' && (
          <p class="callout bad">This document was deleted. This is what it said.</p>
        )}
        {byBlock.get(0)?.map(({ element }) => element)}
        {parts.map((part) => (
          <Part key={part.line} part={part} />
        ))}
      </div>
    </SettingContext.Provider>
  );
}

function Part({
  part: { nodes, line, endLine, isFolded, removed, unseen },
}: {
  part: DocumentPart;
}): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  if (isFolded && !isOpen) {
    return (
      <Button look="quiet small document-fold" icon={UnfoldVertical} onClick={() => setOpen(true)}>
        {counted(endLine - line + 1, 'unchanged line')}
      </Button>
    );
  }
  return (
    <>
      <MarkdownTree tree={nodes} Block={DocumentBlock} />
      {unseen.length > 0 && (
        <div class="callout warn document-unseen">
          <p class="small">Not all of this shows above:</p>
          {unseen.map(({ text, truncated }) => (
            <pre>
              {revealHidden(text)}
              {truncated && ' … (only the start of a very long line)'}
            </pre>
          ))}
        </div>
      )}
      {removed.map((text) => (
        <del class="document-removed">{revealHidden(text)}</del>
      ))}
    </>
  );
}

function DocumentBlock({ block: { line, endLine }, children }: BlockProps): JSX.Element {
  const { side, added, remarks, comment } = useContext(SettingContext);
  const isChanged = Array.from({ length: endLine - line + 1 }, (_, index) => line + index).some(
    (each) => added.has(each),
  );
  const open = comment && ((): void => comment({ side, line, endLine }));
  return (
    <div class="passage">
      <div class={isChanged ? 'passage-words changed' : 'passage-words'}>
        <CommentOnBlock.Provider value={open}>{children}</CommentOnBlock.Provider>
        {open && (
          <Button
            look="primary small add-comment"
            icon={Plus}
            label="Comment on this passage"
            onClick={open}
          />
        )}
      </div>
      {remarks.get(line)?.map(({ element }) => element)}
    </div>
  );
}

function blockStarts(nodes: readonly MarkdownNode[]): number[] {
  return nodes.flatMap(({ token, children }) =>
    BLOCKS.includes(token.type) && token.map ? token.map[0] + 1 : blockStarts(children),
  );
}
