import { tickKey } from '../../shared/drafts';
import type { DraftPlace, Tick } from '../../shared/protocol/drafts';
import { useCellPart } from '../data/cell';
import { useReview } from './task-scope';

/** The text of one box, which is saved on the task as it is typed. */
export function useDraft(
  box: string,
  place?: DraftPlace,
): [string, (text: string, caret: number) => void] {
  const { drafts } = useReview();
  const text = useCellPart(drafts.boxes, (boxes) => boxes.get(box)?.text ?? '');
  return [text, (next, caret) => drafts.write(box, next, { ...place, caret })];
}

export function useTick(tick: Tick | undefined): [boolean, (ticked: boolean) => void] {
  const { ticks } = useReview();
  const key = tick === undefined ? '' : tickKey(tick);
  const isTicked = useCellPart(ticks.keys, (keys) => keys.has(key));
  return [isTicked, (ticked) => tick && ticks.set(tick, ticked)];
}
