import type { Params, Result } from '../../../shared/protocol/methods';
import type { Breakdown, Spend, TokenStats, TurnStats } from '../../../shared/protocol/stats';
import { Refusal } from '../../../shared/refusal';
import { parseSince } from '../../../shared/since';
import { addTallies, EMPTY_TALLY, sumsOf, type Tally, tallyOf } from '../../../shared/token-sums';
import type { TimedTurn, UsageGroup } from '../../store/stats-queries';
import type { Store } from '../../store/store';
import { readInSlices, selectTasks } from './scope';

export async function tokenStats(
  store: Store,
  params: Params<'lazy/stats/tokens'>,
): Promise<TokenStats> {
  if (params.task === undefined && params.subtree) {
    throw new Refusal('invalid_params', 'A subtree needs the task at its top.', {
      next: 'Name a task, or leave the subtree out to see the whole project.',
    });
  }
  const selection = params.task === undefined ? null : selectTasks(store, params.task, params);
  const since = params.since === undefined ? null : parseSince(params.since);
  const groups = await readInSlices(selection?.ids ?? store.stats.everyTask(), (some) =>
    store.stats.usage(some, since ?? 0),
  );
  return {
    scope: selection?.scope ?? null,
    since: since === null ? null : new Date(since).toISOString(),
    ...spendOf(groups.reduce(addTallies, EMPTY_TALLY)),
    byModel: breakDown(groups, 'model', params.limit),
    byAgent: breakDown(groups, 'agent', params.limit),
    byTask: breakDown(groups, 'task', params.limit),
  };
}

export function turnStats(
  store: Store,
  params: Params<'lazy/stats/turns'>,
): Result<'lazy/stats/turns'> {
  const found = store.stats.turns(selectTasks(store, params.task, params).ids, {
    since: params.since === undefined ? 0 : parseSince(params.since),
    before: params.cursor === undefined ? null : Number(params.cursor),
    limit: params.limit + 1,
    among: 'all',
  });
  const turns = found.slice(0, params.limit);
  return {
    items: turns.map(describeTurn),
    next: found.length > turns.length ? String(turns.at(-1)?.id) : null,
  };
}

export function describeTurn(turn: TimedTurn): TurnStats {
  const { task, number, outcome, agent, model, effort, startedAt, endedAt } = turn;
  return {
    task,
    number,
    turnKind: turn.kind,
    outcome,
    agent,
    model,
    effort,
    startedAt: new Date(startedAt).toISOString(),
    durationMs: endedAt === null || outcome === 'interrupted' ? null : endedAt - startedAt,
    spanMs:
      turn.previousStartedAt === null ? null : Math.max(0, startedAt - turn.previousStartedAt),
    tokens: sumsOf(tallyOf(turn.usage)),
  };
}

export function spendOf(tally: Tally): Spend {
  return { turns: tally.count, reportedTurns: tally.reported, tokens: sumsOf(tally) };
}

export function breakDown(
  groups: UsageGroup[],
  by: 'model' | 'agent' | 'task',
  limit: number,
): Breakdown {
  const tallies = new Map<string | null, Tally>();
  for (const group of groups) {
    tallies.set(group[by], addTallies(tallies.get(group[by]) ?? EMPTY_TALLY, group));
  }
  const ranked = [...tallies]
    .map(([name, tally]) => ({ name, tally, size: sumsOf(tally).total.tokens ?? -1 }))
    .sort((a, b) => b.size - a.size || ((a.name ?? '') < (b.name ?? '') ? -1 : 1));
  const rest = ranked.slice(limit).map(({ tally }) => tally);
  return {
    rows: ranked.slice(0, limit).map(({ name, tally }) => ({ name, ...spendOf(tally) })),
    rest:
      rest.length === 0
        ? null
        : { count: rest.length, ...spendOf(rest.reduce(addTallies, EMPTY_TALLY)) },
  };
}
