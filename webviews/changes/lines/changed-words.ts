import { diffArrays } from 'diff';
import type { AnchorSide } from '../../../shared/anchor';
import type { Offsets } from '../../highlight/stretches';

const LONGEST_LINE = 1000;
const MOST_EDITS = 60;
/** With less in common, the line was rewritten, and marks would only be noise. */
const LEAST_SHARED = 0.35;
const WORD = /[\p{L}\p{M}\p{N}_]+|\s+|./gsu;

/** The stretches in which two versions of a line differ. */
export function changedWords(before: string, after: string): Record<AnchorSide, Offsets[]> {
  const changed: Record<AnchorSide, Offsets[]> = { old: [], new: [] };
  if (Math.max(before.length, after.length) > LONGEST_LINE) return changed;
  const parts = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], {
    maxEditLength: MOST_EDITS,
  });
  const offsets = { old: 0, new: 0 };
  let shared = 0;
  for (const { added, removed, value } of parts ?? []) {
    const text = value.join('');
    if (added || removed) {
      const side = added ? 'new' : 'old';
      const last = changed[side].at(-1);
      const between = (added ? after : before).slice(last?.[1], offsets[side]);
      if (last !== undefined && between.trim() === '') last[1] = offsets[side] + text.length;
      else changed[side].push([offsets[side], offsets[side] + text.length]);
    } else shared += text.trim().length;
    if (!added) offsets.old += text.length;
    if (!removed) offsets.new += text.length;
  }
  const shorter = Math.min(before.trim().length, after.trim().length);
  return shared >= shorter * LEAST_SHARED ? changed : { old: [], new: [] };
}
