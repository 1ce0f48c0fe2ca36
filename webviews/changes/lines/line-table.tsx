import './lines.css';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { ANCHOR_SIDES, type AnchorSide } from '../../../shared/anchor';
import type { FileChange } from '../../../shared/file-change';
import { fileName } from '../../../shared/plain-text';
import { boxOf, draftPlaceOf, type LinesPlace } from '../../comments/place';
import { useOpenBox } from '../../comments/use-discussion';
import { Diagram } from '../../diagram/diagram';
import type { LineColours } from '../../highlight/colours';
import { languageOfFile } from '../../highlight/languages';
import { useColours } from '../../highlight/use-colours';
import { useReview } from '../../review/task-scope';
import { useNear } from '../../ui/use-near';
import { nameOnSide } from '../comparison';
import { useViewModes } from '../view-modes';
import { diagramFences } from './diagram-fences';
import {
  type DiffLine,
  type Gap,
  type LineRow,
  numberOn,
  type Span,
  splitRows,
  unifiedRows,
} from './diff-lines';
import { GapRow } from './gap-row';
import { CodeCell, NumberCell } from './line-cells';
import { LineScroller } from './line-scroller';
import { type LineRange, useLineChoice } from './use-line-choice';
import { type Remark, usePlacing } from './use-remarks';

const ROWS_AT_ONCE = 400;

interface Props {
  change: FileChange;
  lines: readonly DiffLine[];
  shown: readonly (DiffLine | Gap)[];
  headings: ReadonlyMap<number, string>;
  remarks: readonly Remark[];
  /** The rows up to this `at` are drawn at once, and the others as the reader nears them. */
  neededUntil: number;
  onReveal: (span: Span) => void;
}

/** The one renderer of a diff's lines, unified or split. */
export function LineTable(props: Props): JSX.Element {
  const { change, lines, shown, headings, remarks, neededUntil, onReveal } = props;
  const { layout, wrap } = useViewModes();
  const isSplit = layout === 'split' && change.oldBlob !== null && change.newBlob !== null;
  const columns = isSplit ? 4 : 3;
  const pairs = useMemo(() => splitRows(shown), [shown]);
  const all = useMemo(() => (isSplit ? pairs : unifiedRows(shown)), [pairs, isSplit]);
  const partners = useMemo(() => partnersIn(pairs), [pairs]);

  const [count, setCount] = useState(ROWS_AT_ONCE);
  const needed = all.findLastIndex((row) => atOf(row) <= neededUntil) + 1;
  const rows = all.slice(0, Math.max(count, needed));
  const lastAt = atOf(rows.at(-1));
  const colours = useColoursByLine(
    change,
    lines,
    rows.length < all.length ? lastAt + ROWS_AT_ONCE : lastAt,
  );
  const drawn = useMemo(() => ({}), [all, rows.length]);
  const fences = useMemo(() => diagramFences(lines), [lines]);

  const placeOf = usePlacing(change);
  const { chosen, handlers } = useLineChoice(useLineBoxes(placeOf));
  const openBox = useOpenBox();
  const marked = chosen === null ? remarks : [chosen, ...remarks];

  function lookOf(line: DiffLine | null, sides: readonly AnchorSide[]): string {
    if (line === null) return 'filler';
    const isMarked = marked.some((range) => {
      const number = numberOn(range.side, line) ?? 0;
      return sides.includes(range.side) && number >= range.line && number <= range.endLine;
    });
    return isMarked ? `${line.kind} marked` : line.kind;
  }

  function cellsOf(row: LineRow): JSX.Element[] {
    const only = row.new ?? row.old;
    const look = (side: AnchorSide): string =>
      isSplit ? lookOf(row[side], [side]) : lookOf(only, ANCHOR_SIDES);
    const number = (side: AnchorSide): JSX.Element => (
      <NumberCell
        key={side}
        file={nameOnSide(change, side)}
        side={side}
        line={row[side]}
        look={look(side)}
        // An unchanged line is commented on as it is now.
        takesComments={
          placeOf !== null && (side === 'new' || row.new === null || row.old !== row.new)
        }
      />
    );
    const code = (side: AnchorSide, line: DiffLine | null): JSX.Element => (
      <CodeCell
        key={`${side} code`}
        line={line}
        partner={partners.get(line?.at ?? -1)}
        colours={colours.get(line?.at ?? -1)}
        look={look(side)}
      />
    );
    return isSplit
      ? [number('old'), code('old', row.old), number('new'), code('new', row.new)]
      : [number('old'), number('new'), code('new', only)];
  }

  function below(row: LineRow): JSX.Element[] {
    const fence = fences.get(row.new?.newLine ?? 0);
    const here = remarks.filter(
      ({ side, endLine }) => row[side] && numberOn(side, row[side]) === endLine,
    );
    const diagram = fence && (
      <Diagram
        key={`diagram ${fence.line}`}
        source={fence.source}
        onComment={placeOf && (() => openBox(placeOf({ side: 'new', ...fence }, 'diagram')))}
      >
        {null}
      </Diagram>
    );
    return [...(diagram ? [diagram] : []), ...here.map(({ element }) => element)].map((element) => (
      <tr key={element.key as string} class="remark">
        <td colSpan={columns}>
          <div class="stays-left">{element}</div>
        </td>
      </tr>
    ));
  }

  return (
    <>
      <LineScroller
        name={fileName(change.path)}
        hasSides={isSplit && wrap === 'scroll'}
        version={drawn}
      >
        <table
          class={`lines ${isSplit ? 'split' : 'unified'} ${wrap}`}
          role="presentation"
          {...handlers}
        >
          <tbody>
            {rows.flatMap((row) =>
              row.kind === 'gap' ? (
                <GapRow
                  key={`gap ${row.start}`}
                  gap={row}
                  isLast={row === all.at(-1)}
                  heading={headings.get(row.end)}
                  columns={columns}
                  onReveal={onReveal}
                />
              ) : (
                [<tr key={atOf(row)}>{cellsOf(row)}</tr>, ...below(row)]
              ),
            )}
          </tbody>
        </table>
      </LineScroller>
      {rows.length < all.length && (
        <More key={rows.length} onNear={() => setCount(rows.length + ROWS_AT_ONCE)} />
      )}
    </>
  );
}

function More({ onNear }: { onNear: () => void }): JSX.Element {
  const [ref, isNear] = useNear<HTMLParagraphElement>();
  useEffect(() => {
    if (isNear) onNear();
  }, [isNear]);
  return (
    <p ref={ref} class="file-note">
      More lines follow…
    </p>
  );
}

/** Opens the box on a choice of lines. One that extends the last choice takes its words along. */
function useLineBoxes(
  placeOf: ReturnType<typeof usePlacing>,
): (range: LineRange, isExtension: boolean) => void {
  const { drafts } = useReview();
  const openBox = useOpenBox();
  const last = useRef<LinesPlace | null>(null);
  return (range, isExtension) => {
    if (placeOf === null) return;
    const [before, place] = [last.current, placeOf(range)];
    last.current = place;
    if (isExtension && before?.side === place.side && !drafts.boxes.value.has(boxOf(place))) {
      const text = drafts.boxes.value.get(boxOf(before))?.text ?? '';
      if (text !== '') drafts.write(boxOf(place), text, draftPlaceOf(place));
      drafts.discard(boxOf(before));
    }
    openBox(place);
  };
}

/** By each line's `at`. The last colours stay while those of more lines are worked out. */
function useColoursByLine(
  change: FileChange,
  lines: readonly DiffLine[],
  untilAt: number,
): ReadonlyMap<number, LineColours> {
  const count = lines.findLastIndex(({ at }) => at <= untilAt) + 1;
  const colours = useColours(languageOfFile(change.path), lines, count);
  const kept = useRef<ReadonlyMap<number, LineColours>>(new Map());
  return useMemo(() => {
    if (colours !== null)
      kept.current = new Map(colours.map((each, index) => [lines[index]?.at ?? -1, each]));
    return kept.current;
  }, [colours]);
}

function partnersIn(pairs: readonly (LineRow | Gap)[]): Map<number, DiffLine> {
  const partners = new Map<number, DiffLine>();
  for (const row of pairs) {
    if (row.kind === 'gap' || row.old === null || row.new === null || row.old === row.new) continue;
    partners.set(row.old.at, row.new).set(row.new.at, row.old);
  }
  return partners;
}

function atOf(row: LineRow | Gap | undefined): number {
  if (row === undefined) return -1;
  return row.kind === 'gap' ? row.start : ((row.new ?? row.old)?.at ?? -1);
}
