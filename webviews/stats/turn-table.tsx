import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import type { TurnStats } from '../../shared/protocol/stats';
import { NOT_RECORDED, SUM_HEADINGS, sumCells } from '../../shared/stats-wording';
import { spanText } from '../../shared/time-text';
import { taskHref } from '../app/router';
import { useLastAnswer } from '../data/use-last-answer';
import { useRead } from '../data/use-read';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { FigureTable } from './figure-table';

const ROWS = 20;

interface Props {
  params: { task: string; subtree: boolean };
  /** The one task whose changes count, if there is only one. */
  taskId: string | undefined;
}

export function TurnTable({ params, taskId }: Props): JSX.Element {
  const [cursors, setCursors] = useState<string[]>([]);
  const wanted = { ...params, limit: ROWS, cursor: cursors.at(-1) };
  const reading = useRead('lazy/stats/turns', wanted, { taskId });
  // The last page stays until the next is there, so that the buttons keep their place and focus.
  const shown = useLastAnswer(reading);
  const next = shown.value?.next ?? null;
  const words = [...(params.subtree ? ['Task'] : []), 'Turn', 'Kind', 'Model', 'Effort'];
  return (
    <section class="stack tight" aria-label="Per-turn numbers">
      <h2>Per-turn numbers</h2>
      <Loaded reading={shown}>
        {({ items }) => (
          <FigureTable
            label="Turns, newest first"
            headings={[...words, 'Ran for', 'Span', ...SUM_HEADINGS]}
            wordColumns={words.length}
            rows={items.map((turn) => [...(params.subtree ? [turn.task] : []), ...cellsOf(turn)])}
          />
        )}
      </Loaded>
      {(next !== null || cursors.length > 0) && (
        <div class="row">
          <Button
            look="small"
            whyNot={cursors.length === 0 ? 'These are the newest.' : null}
            onClick={() => setCursors(cursors.slice(0, -1))}
          >
            Newer turns
          </Button>
          <Button
            look="small"
            whyNot={next === null ? 'These are the oldest.' : null}
            onClick={() =>
              next !== null && next !== wanted.cursor && setCursors([...cursors, next])
            }
          >
            Older turns
          </Button>
        </div>
      )}
      <p class="muted small">
        Span is the time since the task's previous turn began, with any wait for you in it.
      </p>
    </section>
  );
}

function cellsOf(turn: TurnStats): ComponentChildren[] {
  const { task, number, turnKind, outcome, model, effort, durationMs, spanMs } = turn;
  const untimed = outcome === null ? 'running' : NOT_RECORDED;
  return [
    <a key="turn" href={taskHref(task, 'turns', String(number))}>
      Turn {number}
    </a>,
    outcome === null || outcome === 'completed' ? turnKind : `${turnKind}, ${outcome}`,
    oneLine(model ?? 'unknown'),
    effort ?? 'unknown',
    durationMs === null ? untimed : spanText(durationMs),
    spanMs === null ? '–' : spanText(spanMs),
    ...sumCells(turn.tokens),
  ];
}
