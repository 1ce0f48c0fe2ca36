import type { JSX } from 'preact';
import type { ThreadPlace } from '../../shared/protocol/threads';
import { useReview, useTaskAll, useTaskRead } from '../review/task-scope';
import { Button } from '../ui/button';
import { boxOf, draftPlaceOf, type LinesPlace } from './place';

/** The diff in which a thread is shown. */
export type ShownIn = Pick<LinesPlace, 'from' | 'head' | 'via'>;

interface Props {
  thread: number;
  /** Without it, the comment goes on the diff of the whole branch. */
  shownIn: ShownIn | undefined;
  whyNot: string | null;
}

/** Turns the reply that is being written in a thread into a new comment on the thread's lines. */
export function OnLineInstead({ thread, shownIn, whyNot }: Props): JSX.Element {
  const { drafts } = useReview();
  const whole = useTaskRead('lazy/threads/places', shownIn ? null : {});
  const diff = shownIn ?? (whole.value && { from: whole.value.from, head: whole.value.to });
  const places = useTaskAll(
    'lazy/threads/places',
    diff ? { range: { from: diff.from, to: diff.head } } : null,
  );
  const found = places.value?.find((place) => place.thread === thread && place.hasLines);

  function move(): void {
    if (!diff || !found) return;
    const place = linesOf(found, diff);
    const box = boxOf(place);
    const end = drafts.move(boxOf({ on: 'thread', thread }), box, draftPlaceOf(place));
    // Away from the diff the box is a stray, which takes the focus only with a selection.
    drafts.wanted.set(shownIn ? { box } : { box, selection: [end, end] });
  }

  function whyNoLines(): string {
    for (const reading of [whole, places])
      if (reading.kind === 'failed') return reading.problem.message;
    return places.value ? 'Its lines are no longer in the diff.' : 'Its lines are being looked up.';
  }

  return (
    <Button look="small" whyNot={whyNot ?? (found ? null : whyNoLines())} onClick={move}>
      Comment on this line instead
    </Button>
  );
}

function linesOf({ path, oldPath, side, line, endLine }: ThreadPlace, diff: ShownIn): LinesPlace {
  const file = side === 'old' ? (oldPath ?? path) : path;
  return { on: 'lines', file, side, line, endLine, ...diff };
}
