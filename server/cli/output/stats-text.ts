import { counted } from '../../../shared/plain-text';
import type { Breakdown, Spend, TokenStats, TurnStats } from '../../../shared/protocol/stats';
import {
  COUNTER_LABELS,
  figureText,
  LOWER_BOUND_NOTE,
  reportedText,
  scopeText,
} from '../../../shared/stats-wording';
import { clockTime } from '../../../shared/time-text';
import { COUNTERS, type TokenSums } from '../../../shared/token-sums';
import { paint } from './style';
import { renderTable } from './table';
import { paragraphs } from './task-text';

const COUNTER_HEADINGS = COUNTERS.map((counter) => COUNTER_LABELS[counter].toUpperCase());
const SUM_HEADINGS = [...COUNTER_HEADINGS, 'TOTAL'];
const OPTIONAL = COUNTER_HEADINGS.toReversed();

/** `turns` are the latest, oldest first. The project has none. */
export async function renderTokenStats(
  stats: TokenStats,
  turns: TurnStats[] | null,
): Promise<string> {
  const { scope, since, tokens } = stats;
  const window = since === null ? '' : `, since ${clockTime(since)}`;
  const subject = `${scope === null ? 'the project' : scopeText(scope)}${window}`;
  if (stats.turns === 0) return `No agent turns in ${subject}.`;
  const hasManyTasks = scope === null || (scope.subtree && scope.descendants > 0);
  const counters = COUNTERS.map(
    (counter) => `${COUNTER_LABELS[counter].toLowerCase()} ${figureText(tokens[counter])}`,
  );
  return paragraphs(
    [
      paint('bold', `Tokens of ${subject}: ${figureText(tokens.total)}`),
      ...(tokens.total.tokens === null ? [] : [`Of these: ${counters.join(', ')}.`]),
      `${reportedText(stats)}.`,
    ].join('\n'),
    await renderBreakdown('MODEL', stats.byModel),
    await renderBreakdown('AGENT', stats.byAgent),
    hasManyTasks ? await renderBreakdown('TASK', stats.byTask) : '',
    turns === null ? '' : await renderTurns(turns, stats.turns, { hasManyTasks }),
    tokens.total.isPartial ? paint('dim', LOWER_BOUND_NOTE) : '',
  );
}

function renderBreakdown(heading: string, { rows, rest }: Breakdown): Promise<string> {
  const row = (name: string, spend: Spend): string[] => [
    name,
    String(spend.turns),
    ...sumCells(spend.tokens),
  ];
  return renderTable(
    [heading, 'TURNS', ...SUM_HEADINGS],
    [
      ...rows.map((each) => row(each.name ?? 'unknown', each)),
      ...(rest === null ? [] : [row(`(${rest.count} more)`, rest)]),
    ],
    OPTIONAL,
  );
}

async function renderTurns(
  turns: TurnStats[],
  all: number,
  { hasManyTasks }: { hasManyTasks: boolean },
): Promise<string> {
  const table = await renderTable(
    ['TURN', 'KIND', 'MODEL', ...SUM_HEADINGS],
    turns.map((turn) => [
      `${hasManyTasks ? `${turn.task} ` : ''}${turn.number}`,
      turn.outcome === null ? `${turn.turnKind} (running)` : turn.turnKind,
      turn.model ?? 'unknown',
      ...sumCells(turn.tokens),
    ]),
    OPTIONAL,
  );
  if (all <= turns.length) return table;
  return `${table}\nThe totals include ${counted(all - turns.length, 'earlier turn')}. --limit shows more.`;
}

function sumCells(sums: TokenSums): string[] {
  return [...COUNTERS, 'total' as const].map((counter) => figureText(sums[counter]));
}
