import type { JSX } from 'preact';
import { useContext, useEffect, useMemo, useState } from 'preact/hooks';
import type { FileChange } from '../../../shared/file-change';
import { ProblemPanel } from '../../ui/problem-panel';
import type { Counts } from '../line-counts';
import { StagingContext } from '../staging';
import { changedSpans, mayGoOn, numberOn, shownOf, type Span, spanOf } from './diff-lines';
import { LineTable } from './line-table';
import type { LineRange } from './use-line-choice';
import { useLines } from './use-lines';
import { useRemarks } from './use-remarks';

const AROUND_A_REMARK = 2;

interface Props {
  change: FileChange;
  /** The walkthrough's windows on the file. With none, every change is shown. */
  excerpts: readonly LineRange[];
  /** The line that the address names. */
  target: LineRange | null;
  height: number;
  /** Hears the changed lines that are shown, or null when none are left out. */
  onPartShown: (counts: Counts | null) => void;
}

/** Decides which of a file's lines are shown: its changes, what was revealed, and what is talked about. */
export function FileLines({ change, excerpts, target, height, onPartShown }: Props): JSX.Element {
  const { loadsAll } = useContext(StagingContext);
  const [revealed, setRevealed] = useState<readonly Span[]>([]);
  const remarks = useRemarks(change);
  const talkedAbout = target === null ? remarks : [...remarks, target];
  const hunks = useLines(change, 'hunks');
  const isMissing = (range: LineRange): boolean =>
    hunks.value !== undefined &&
    [range.line, range.endLine].some(
      (number) => !hunks.value.some((line) => numberOn(range.side, line) === number),
    );
  const wantsWhole = revealed.length > 0 || [...excerpts, ...talkedAbout].some(isMissing);
  const whole = useLines(change, wantsWhole ? 'whole' : null);
  const lines = whole.value ?? hunks.value;

  const ranges = JSON.stringify([
    excerpts,
    talkedAbout.map(({ side, line, endLine }) => [side, line, endLine]),
  ]);
  const view = useMemo(() => {
    if (lines === undefined) return null;
    const windows = excerpts.map((range) => spanOf(lines, range)).filter(([, end]) => end > 0);
    const talk = talkedAbout.map((range) => spanOf(lines, range, AROUND_A_REMARK));
    const spans = [...(windows.length > 0 ? windows : changedSpans(lines)), ...revealed, ...talk];
    const length =
      whole.value === undefined && mayGoOn(lines) ? Infinity : (lines.at(-1)?.at ?? -1) + 1;
    return {
      shown: shownOf(lines, spans, length),
      talkEnd: Math.max(-1, ...talk.map(([, end]) => end)),
    };
  }, [lines, revealed, ranges]);
  useEffect(() => {
    if (!view?.shown.some((row) => row.kind === 'gap' && row.changed > 0)) return;
    const count = (kind: string): number => view.shown.filter((row) => row.kind === kind).length;
    onPartShown({ additions: count('added'), deletions: count('removed') });
    return () => onPartShown(null);
  }, [view]);
  const headings = useMemo(
    () => new Map(hunks.value?.map(({ at, heading }) => [at, heading ?? ''])),
    [hunks],
  );

  if (hunks.kind === 'failed') return <ProblemPanel problem={hunks.problem} />;
  if (lines === undefined || view === null) {
    return (
      <p class="file-note" style={{ height: `${height}px` }} aria-busy="true">
        Loading…
      </p>
    );
  }
  return (
    <>
      {whole.kind === 'failed' && <ProblemPanel problem={whole.problem} />}
      <LineTable
        change={change}
        lines={lines}
        shown={view.shown}
        headings={headings}
        remarks={remarks}
        neededUntil={loadsAll ? Infinity : view.talkEnd}
        onReveal={(span) => setRevealed([...revealed, span])}
      />
    </>
  );
}
