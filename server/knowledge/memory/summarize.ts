import type { Call } from '../../../shared/call';
import { quoted } from '../../../shared/markdown-blocks';
import { counted } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import type { WriteSummary } from '../../../shared/protocol/summaries';
import { Refusal } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import { COMPACTED_LIMIT } from '../../tasks/memory-index';
import { applyCompaction, excessOf, requireNewest, summarizing } from './compact';
import shorten from './prompts/shorten.md?raw';
import request from './prompts/summarize.md?raw';

/** In characters. Memories that do not fit keep their own lines. */
const MOST_MATERIAL = 200_000;
/** With less room than this, a summary could say nothing. */
const LEAST_ROOM = 100;

/** Compacts the index to an agent's summary. A memory that is saved meanwhile keeps its line. */
export async function summarizeIndex(
  store: Store,
  write: WriteSummary,
  call: Call,
): Promise<Result<'lazy/memory/summarize'>> {
  requireNewest(store);
  const { lines, through } = oldestLines(store);
  const compactionOf = summarizing(through);
  const room = Math.min(Math.floor(lines.length / 2), COMPACTED_LIMIT * 0.75);
  if (room < LEAST_ROOM) {
    throw new Refusal('index_too_small', 'The index is too short for a summary to shorten it.', {
      next: 'Leave it as it is, or compact it to the names alone.',
      command: 'lazy memory compact',
    });
  }

  const prompt = request.replace('{{room}}', String(room)).replace('{{memories}}', () => lines);
  let summary = await write(prompt);
  let excess = excessOf(store, compactionOf(summary.text));
  if (excess > 0) {
    const attempt = quoted(summary.text.slice(0, 2 * COMPACTED_LIMIT));
    const more = shorten.replace('{{excess}}', String(excess));
    summary = await write(`${prompt}\n${more.replace('{{attempt}}', () => attempt)}`);
    excess = excessOf(store, compactionOf(summary.text));
  }
  if (excess > 0) {
    const size = counted(excess, 'character');
    const message = `The agent's second summary was still ${size} too long, so the index is unchanged.`;
    throw new Refusal('summary_too_long', message, {
      next: 'Choose another agent or model, or compact it to the names alone.',
      command: 'lazy memory compact',
    });
  }
  return { ...applyCompaction(store, compactionOf(summary.text), call), summary };
}

/** A summary stands for the versions up to some id, so it has to begin with the oldest. */
function oldestLines({ memories }: Store): { lines: string; through: number } {
  const masker = memories.masker();
  let [lines, through] = ['', 0];
  for (const { id, name, description } of memories.newest(0, memories.count()).reverse()) {
    if (lines.length > MOST_MATERIAL) break;
    lines += `- ${name}: ${masker.excerpt(description)}\n`;
    through = id;
  }
  return { lines: lines.trimEnd(), through };
}
