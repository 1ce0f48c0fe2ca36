import type { ComparedAttempt } from '../../../shared/protocol/attempts';
import type { Usage } from '../../../shared/turn';
import type { TimedTurn } from '../../store/turn-table';
import { isoTime } from '../../tasks/summary';

type Run = Pick<TimedTurn, 'startedAt' | 'endedAt' | 'outcome' | 'usage'>;

/** Adds up what is known, and counts the turns of which it is not. */
export function spendingOf(runs: readonly Run[]): Pick<ComparedAttempt, 'time' | 'tokens'> {
  const ended = runs.filter(({ endedAt }) => endedAt !== null);
  const running = runs.find(({ endedAt }) => endedAt === null);
  // The end of a turn that a crash cut short is recorded by the next daemon, perhaps days later.
  const lengths = ended.flatMap(({ startedAt, endedAt, outcome }) =>
    endedAt === null || outcome === 'interrupted' ? [] : endedAt - startedAt,
  );
  const usages = ended.flatMap(({ usage }) =>
    usage !== null && Object.values(usage).some((count) => count !== null) ? usage : [],
  );
  const tokens = (name: keyof Usage): number | null =>
    sumOf(usages.flatMap((usage) => usage[name] ?? []));
  const usage = {
    inputTokens: tokens('inputTokens'),
    outputTokens: tokens('outputTokens'),
    cacheReadTokens: tokens('cacheReadTokens'),
    cacheWriteTokens: tokens('cacheWriteTokens'),
  };
  return {
    time: {
      ranMs: sumOf(lengths),
      runningSince: running === undefined ? null : isoTime(running.startedAt),
      unknownTurns: ended.length - lengths.length,
    },
    tokens: {
      usage: usages.length === 0 ? null : usage,
      unknownTurns: ended.length - usages.length,
    },
  };
}

function sumOf(figures: number[]): number | null {
  return figures.length === 0 ? null : figures.reduce((sum, figure) => sum + figure);
}
