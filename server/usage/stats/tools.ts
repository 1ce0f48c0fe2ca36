import type { Params } from '../../../shared/protocol/methods';
import type { ToolStats, ToolUse } from '../../../shared/protocol/stats';
import { parseSince } from '../../../shared/since';
import { addTallies, EMPTY_TALLY, type Figure, figureOf, sumsOf } from '../../../shared/token-sums';
import type { Store } from '../../store/store';
import { type ToolCounts, UNSEEN } from '../../store/tool-table';
import { readInSlices, selectTasks } from './scope';
import type { ToolRecorder } from './tool-recorder';

const TOOLS_SHOWN = 200;
const NONE: ToolCounts = { calls: 0, results: 0, measured: 0, tokens: 0, judged: 0, errors: 0 };

export async function toolStats(
  { store, toolRecorder }: { store: Store; toolRecorder: ToolRecorder },
  params: Params<'lazy/stats/tools'>,
): Promise<ToolStats> {
  const { ids, scope } = selectTasks(store, params.task, params);
  const since = params.since === undefined ? null : parseSince(params.since);
  await toolRecorder.settle();
  const { toolRecords } = store;
  const rows = await readInSlices(ids, (some) => toolRecords.tools(some, since));
  const tallies = await readInSlices(ids, (some) => toolRecords.observed(some, since));
  const coverage = await readInSlices(ids, (some) => toolRecords.coverage(some, since ?? 0));

  const prunedUntil = Math.max(...coverage.map((slice) => slice.prunedUntil));
  const window =
    since === null
      ? null
      : {
          since: new Date(since).toISOString(),
          prunedUntil: prunedUntil < since ? null : new Date(prunedUntil).toISOString(),
        };
  if (coverage.every(({ recordedTurns }) => recordedTurns === 0)) {
    return { scope, window, record: null };
  }

  const unrecordedTurns = coverage.reduce((sum, slice) => sum + slice.unrecordedTurns, 0);
  const hasGaps = unrecordedTurns > 0 || Boolean(window?.prunedUntil);
  const withGaps = ({ tokens, isPartial }: Figure): Figure => ({
    tokens,
    isPartial: isPartial || (hasGaps && tokens !== null),
  });
  const byTool = new Map<string, ToolCounts>();
  for (const row of rows) byTool.set(row.tool, add(byTool.get(row.tool) ?? NONE, row));
  const unseen = byTool.get(UNSEEN) ?? NONE;
  byTool.delete(UNSEEN);
  const ranked = [...byTool].sort(
    ([nameA, a], [nameB, b]) =>
      b.tokens - a.tokens || b.calls - a.calls || (nameA < nameB ? -1 : 1),
  );
  const all = [...byTool.values()].reduce(add, NONE);
  const describe = (counts: ToolCounts): ToolUse => ({
    calls: counts.calls,
    tokens: withGaps(sizeOf(counts)),
    share: counts.measured === 0 || all.tokens === 0 ? null : counts.tokens / all.tokens,
    perCall: counts.measured === 0 ? null : Math.round(counts.tokens / counts.measured),
    errors:
      counts.judged === 0
        ? null
        : { count: counts.errors, isPartial: hasGaps || counts.judged < counts.results },
  });
  const rest = ranked.slice(TOOLS_SHOWN).map(([, counts]) => counts);
  const observed = tallies.reduce(addTallies, EMPTY_TALLY);
  return {
    scope,
    window,
    record: {
      requests: observed.count,
      observedTokens: withGaps(sumsOf(observed).total),
      tools: ranked.slice(0, TOOLS_SHOWN).map(([name, counts]) => ({ name, ...describe(counts) })),
      rest: rest.length === 0 ? null : { count: rest.length, ...describe(rest.reduce(add)) },
      total: describe(all),
      unmeasuredResults: all.results - all.measured,
      unseenCalls: { results: unseen.results, tokens: sizeOf(unseen) },
      unrecordedTurns,
    },
  };
}

function sizeOf({ tokens, measured, results }: ToolCounts): Figure {
  return figureOf(tokens, measured, results);
}

function add(a: ToolCounts, b: ToolCounts): ToolCounts {
  return {
    calls: a.calls + b.calls,
    results: a.results + b.results,
    measured: a.measured + b.measured,
    tokens: a.tokens + b.tokens,
    judged: a.judged + b.judged,
    errors: a.errors + b.errors,
  };
}
