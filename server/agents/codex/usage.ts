import type { Usage } from '../../../shared/turn';
import { sumUsage } from '../sum-usage';
import type { Counts } from './messages';

const MOST_THREADS = 10_000;

/** Codex's input includes what was read from and written to the cache; lazy's does not. */
export function usageOf(counts: Counts): Usage {
  const { inputTokens: input, cachedInputTokens: read, cacheWriteInputTokens: written } = counts;
  return {
    inputTokens: input === undefined ? null : Math.max(0, input - (read ?? 0) - (written ?? 0)),
    outputTokens: counts.outputTokens ?? null,
    cacheReadTokens: read ?? null,
    cacheWriteTokens: written ?? null,
  };
}

/**
 * Adds up this run's requests. Codex's totals go back to a session's first turn, so only the `last`
 * of each report is counted, and nothing has to be remembered from one turn to the next.
 */
export class UsageMeter {
  usage: Usage | null = null;
  private readonly threads = new Map<string, { turn?: string; total?: string }>();

  beginTurn(thread: string, turn: string): void {
    this.update(thread, { turn });
  }

  report(thread: string, turn: string | undefined, counts: { total: Counts; last: Counts }): void {
    const known = this.threads.get(thread);
    const total = JSON.stringify(counts.total);
    this.update(thread, { total });
    // A resumed thread repeats its last report, and so does one with other news to tell.
    if (turn === undefined || turn !== known?.turn || total === known.total) return;
    // After a compaction or an overflow it holds only an estimate of the history's size.
    if (!counts.last.inputTokens && !counts.last.outputTokens) return;
    this.usage = sumUsage(this.usage, usageOf(counts.last));
  }

  private update(thread: string, news: { turn?: string; total?: string }): void {
    const known = this.threads.get(thread);
    if (known !== undefined || this.threads.size < MOST_THREADS) {
      this.threads.set(thread, { ...known, ...news });
    }
  }
}
