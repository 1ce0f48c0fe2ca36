import type { JSX } from 'preact';
import type { FileChange } from '../../../shared/file-change';
import { fileKey } from '../../../shared/file-key';
import { CommentBox } from '../../comments/comment-box';
import { boxOf, type LinesPlace } from '../../comments/place';
import { Thread } from '../../comments/thread';
import { useOpenPlaces, useThreads } from '../../comments/use-discussion';
import { useRoleRefusal } from '../../data/use-access';
import { useTaskAll } from '../../review/task-scope';
import { nameOnSide, useComparison } from '../comparison';
import type { LineRange } from './use-line-choice';

/** A thread or an open box, which stands under the last of its lines. */
export interface Remark extends LineRange {
  key: string;
  element: JSX.Element;
}

/** The threads and boxes on one file. `via` picks the boxes of one view of it. */
export function useRemarks(change: FileChange, via?: 'document'): Remark[] {
  const { from, to, scope } = useComparison();
  const threads = useThreads().value ?? [];
  const isWanted = scope !== null && threads.some(({ on }) => on === 'line');
  const places =
    useTaskAll('lazy/threads/places', isWanted ? { range: { from, to } } : null).value ?? [];
  const boxes = useOpenPlaces(
    (place): place is LinesPlace =>
      scope !== null &&
      place.on === 'lines' &&
      (place.via === 'document') === (via === 'document') &&
      place.head === to &&
      place.from === from &&
      place.file === nameOnSide(change, place.side),
  );
  return [
    ...places
      .filter((place) => fileKey(place) === fileKey(change))
      .flatMap(({ thread: id, side, line, endLine }) => {
        const thread = threads.find((each) => each.id === id);
        const key = `thread ${id}`;
        if (thread === undefined) return [];
        const element = <Thread key={key} thread={thread} shownIn={{ from, head: to, via }} />;
        return { key, side, line, endLine, element };
      }),
    ...boxes.map((place) => {
      const key = boxOf(place);
      return { ...place, key, element: <CommentBox key={key} place={place} /> };
    }),
  ];
}

/** Gives the place of some lines of a file. Null where no comment can be made. */
export function usePlacing(
  change: FileChange,
): ((range: LineRange, via?: LinesPlace['via']) => LinesPlace) | null {
  const { from, to: head, scope } = useComparison();
  const roleRefusal = useRoleRefusal('lazy/threads/post');
  if (scope === null || roleRefusal !== null) return null;
  return ({ side, line, endLine }, via) => ({
    on: 'lines',
    file: nameOnSide(change, side),
    side,
    line,
    endLine,
    from,
    head,
    via,
  });
}
