import './turn-report.css';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { oneLine } from '../../../shared/plain-text';
import type { TurnReport } from '../../../shared/protocol/reports';
import { SECTION_TITLES } from '../../../shared/task-words';
import { Prose } from '../../comments/passage';
import { useCell } from '../../data/cell';
import { Markdown } from '../../markdown/markdown';
import { useReview } from '../../review/task-scope';
import { Time } from '../../ui/time';
import { ScreenshotButtons } from '../screenshots';

/** Only the latest takes comments: a thread names its words and section, which reports often share. */
export function FiledReport({
  report,
  isLatest,
}: {
  report: TurnReport;
  isLatest: boolean;
}): JSX.Element {
  const { turn, at, sections, groups, screenshots } = report;
  return (
    <section class="stack turn-report" aria-label={`Report of turn ${turn}`}>
      <p class="muted small">
        Report, <Time at={at} /> {!isLatest && <span class="badge">Superseded</span>}
      </p>
      {screenshots.length > 0 && <ScreenshotButtons screenshots={screenshots} />}
      {sections.map(({ kind, body }, index) => (
        <div key={`${kind} ${index}`} class="stack tight">
          <h3>{SECTION_TITLES[kind]}</h3>
          {isLatest ? <Prose text={body} section={kind} /> : <Markdown text={body} />}
        </div>
      ))}
      {groups.length > 0 && (
        <div class="stack tight">
          <h3>Walkthrough</h3>
          {groups.map(({ id, title, summary }) => (
            <div key={id}>
              <strong>{oneLine(title)}</strong>
              <Markdown text={summary} />
            </div>
          ))}
        </div>
      )}
    </section>
  );
}

/** A reply mostly repeats its report, so it stays folded unless a thread or an unsent comment is in it. */
export function FoldedReply({ text }: { text: string }): JSX.Element | null {
  const fold = useRef<HTMLDetailsElement>(null);
  const inPlace = useCell(useReview().inPlace);
  useEffect(() => {
    if (fold.current?.querySelector('.passage > :not(.passage-words)')) fold.current.open = true;
  }, [inPlace]);
  if (text.trim() === '') return null;
  return (
    <details ref={fold}>
      <summary class="muted small">The agent's reply</summary>
      <Prose text={text} section={null} />
    </details>
  );
}
