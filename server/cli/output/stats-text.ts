import { counted } from '../../../shared/plain-text';
import type {
  Breakdown,
  Spend,
  TokenStats,
  ToolStats,
  TurnStats,
} from '../../../shared/protocol/stats';
import {
  COUNTER_LABELS,
  figureText,
  LOWER_BOUND_NOTE,
  NO_TOOL_RECORD,
  observedText,
  reportedText,
  scopeText,
  SUM_HEADINGS,
  sumCells,
  TOOL_HEADINGS,
  toolNotes,
  toolRows,
} from '../../../shared/stats-wording';
import { clockTime } from '../../../shared/time-text';
import { COUNTERS } from '../../../shared/token-sums';
import { paint } from './style';
import { renderTable } from './table';
import { paragraphs } from './task-text';

const HEADINGS = SUM_HEADINGS.map((text) => text.toUpperCase());
const OPTIONAL = HEADINGS.slice(0, -1).reverse();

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

export async function renderToolStats({ scope, window, record }: ToolStats): Promise<string> {
  const heading = paint('bold', `Tools of ${scopeText(scope)}`);
  if (record === null) return paragraphs(heading, NO_TOOL_RECORD);
  const headings = TOOL_HEADINGS.map((text) => text.toUpperCase());
  const isPartial = record.total.tokens.isPartial || record.observedTokens.isPartial;
  return paragraphs(
    [heading, ...(window === null ? [] : windowLines(window)), observedText(record)].join('\n'),
    record.tools.length === 0
      ? 'It saw no tool call.'
      : await renderTable(headings, toolRows(record), ['SHARE']),
    [...toolNotes(record), ...(isPartial ? [LOWER_BOUND_NOTE] : [])].join('\n'),
  );
}

function windowLines({ since, prunedUntil }: NonNullable<ToolStats['window']>): string[] {
  return [
    `This is a recent window, since ${clockTime(since)}. It reaches back no further than proxy.audit_retention_days; leave out --since for the whole record.`,
    ...(prunedUntil === null
      ? []
      : [`Calls and requests up to ${clockTime(prunedUntil)} have been pruned from it.`]),
  ];
}

function renderBreakdown(heading: string, { rows, rest }: Breakdown): Promise<string> {
  const row = (name: string, spend: Spend): string[] => [
    name,
    String(spend.turns),
    ...sumCells(spend.tokens),
  ];
  return renderTable(
    [heading, 'TURNS', ...HEADINGS],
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
    ['TURN', 'KIND', 'MODEL', ...HEADINGS],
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
