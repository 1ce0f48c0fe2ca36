import type { JSX } from 'preact';
import { counted, oneLine } from '../../shared/plain-text';
import type { Spend, StatsOverview } from '../../shared/protocol/stats';
import {
  COUNTER_LABELS,
  figureText,
  numberText,
  SUM_HEADINGS,
  sumCells,
} from '../../shared/stats-wording';
import { COUNTERS } from '../../shared/token-sums';
import { FigureTable } from './figure-table';
import { fillOf, SeriesLegend } from './series';
import { scaleFor, TurnChart } from './turn-chart';

type Charted = StatsOverview['chart']['turns'][number];

interface ChartProps {
  turns: Charted[];
  nameOf: (turn: Charted) => string;
}

/** The share of a column that its bar fills, and the most of the plot's width, in percent. */
const BAR = { fill: 0.76, widest: 12 };

export function TokenSection({ stats }: { stats: StatsOverview }): JSX.Element {
  const { tokens, chart, byModel, scope } = stats;
  const unreported = stats.turns - stats.reportedTurns;
  const nameOf = ({ task, number }: Charted): string =>
    scope.subtree ? `${task}, turn ${number}` : `Turn ${number}`;
  const modelRow = (name: string, spend: Spend): string[] => [
    name,
    numberText(spend.turns),
    ...sumCells(spend.tokens),
  ];
  return (
    <section class="stack tight" aria-label="Tokens">
      <h2>Tokens</h2>
      {chart.turns.length === 0 ? (
        <p class="muted">No turn has reported its usage.</p>
      ) : (
        <>
          <SeriesLegend
            entries={COUNTERS.map((counter) => {
              const [part, whole] = [tokens[counter].tokens, tokens.total.tokens];
              return {
                label: COUNTER_LABELS[counter],
                value: figureText(tokens[counter]),
                share: part === null || !whole ? null : part / whole,
              };
            })}
          />
          <div class="stat-charts">
            <PerTurn turns={chart.turns} nameOf={nameOf} />
            <Cumulative
              from={chart.earlier.tokens.tokens ?? 0}
              turns={chart.turns}
              nameOf={nameOf}
            />
          </div>
          {chart.earlier.turns > 0 && (
            <p class="muted small">
              In the totals, but before the charts begin: {counted(chart.earlier.turns, 'turn')}{' '}
              with {figureText(chart.earlier.tokens)} tokens.
            </p>
          )}
          {unreported > 0 && (
            <p class="muted small">
              Not in the charts: {counted(unreported, 'turn')} with no usage reported.
            </p>
          )}
        </>
      )}
      {stats.turns > 0 && (
        <FigureTable
          label="Tokens by model"
          headings={['Model', 'Turns', ...SUM_HEADINGS]}
          rows={[
            ...byModel.rows.map((row) => modelRow(oneLine(row.name ?? 'unknown'), row)),
            ...(byModel.rest ? [modelRow(`(${byModel.rest.count} more)`, byModel.rest)] : []),
          ]}
        />
      )}
    </section>
  );
}

function PerTurn({ turns, nameOf }: ChartProps): JSX.Element {
  const scale = scaleFor(0, Math.max(...turns.map(({ tokens }) => tokens.total.tokens ?? 0)));
  const column = 100 / turns.length;
  const width = Math.min(column * BAR.fill, BAR.widest);
  const points = turns.map((turn) => {
    const parts = COUNTERS.map(
      (counter) => `${COUNTER_LABELS[counter].toLowerCase()} ${figureText(turn.tokens[counter])}`,
    );
    return { name: nameOf(turn), text: `${figureText(turn.tokens.total)} (${parts.join(', ')})` };
  });
  return (
    <TurnChart title="Per turn" scale={scale} points={points}>
      {turns.flatMap(({ tokens }, index) => {
        let y = 100;
        return COUNTERS.map((counter, series) => {
          const height = ((tokens[counter].tokens ?? 0) / scale.top) * 100;
          y -= height;
          return (
            <rect
              key={`${index} ${counter}`}
              x={`${(index + 0.5) * column - width / 2}%`}
              y={`${y}%`}
              width={`${width}%`}
              height={`${height}%`}
              fill={fillOf(series)}
            />
          );
        });
      })}
    </TurnChart>
  );
}

/** It rises from the total of the turns before it. From zero, a long task's line would be flat. */
function Cumulative({ turns, nameOf, from }: ChartProps & { from: number }): JSX.Element {
  const scale = scaleFor(from, turns.at(-1)?.cumulative.tokens ?? 0);
  const places = turns.map(({ cumulative }, index) => ({
    x: `${((index + 0.5) / turns.length) * 100}%`,
    y: `${100 - (((cumulative.tokens ?? 0) - scale.bottom) / (scale.top - scale.bottom)) * 100}%`,
  }));
  const points = turns.map((turn) => ({
    name: nameOf(turn),
    text: `${figureText(turn.cumulative)} so far`,
  }));
  return (
    <TurnChart title="Cumulative" scale={scale} points={points}>
      {places.map(({ x, y }, index) => (
        <g key={index} class="stat-line">
          <line x1={places[index - 1]?.x ?? x} y1={places[index - 1]?.y ?? y} x2={x} y2={y} />
          <circle cx={x} cy={y} r={turns.length > 20 ? 1 : 3} />
        </g>
      ))}
    </TurnChart>
  );
}
