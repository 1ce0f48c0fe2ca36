import type { JSX } from 'preact';
import type { ThreadView } from '../../shared/protocol/threads';
import { useCell } from '../data/cell';
import { useReview } from '../review/task-scope';
import { ProblemPanel } from '../ui/problem-panel';
import { CommentBox } from './comment-box';
import { boxOf, type Place } from './place';
import { Thread } from './thread';
import { useOpenPlaces, useThreads } from './use-discussion';

/** The open boxes, of those that `wanted` picks, whose place is not on the page. */
export function UnsentComments({
  wanted,
}: {
  wanted: (place: Place) => boolean;
}): JSX.Element | null {
  const { inPlace, drafts } = useReview();
  const shown = useCell(inPlace);
  const problem = useCell(drafts.problem);
  const places = useOpenPlaces(wanted).filter((place) => !shown.get(boxOf(place)));
  // An empty list must never mean that they could not be read.
  if (places.length === 0)
    return problem && problem.code !== 'connection_lost' ? (
      <ProblemPanel problem={problem} />
    ) : null;
  return (
    <section class="stack tight" aria-label="Unsent comments">
      <h2>Unsent comments</h2>
      {places.map((place) => (
        <CommentBox key={boxOf(place)} place={place} isStray />
      ))}
    </section>
  );
}

/** The threads, of those that `wanted` picks, whose line or passage is not on the page. */
export function StrayThreads({
  title,
  wanted,
}: {
  title: string;
  wanted: (thread: ThreadView) => boolean;
}): JSX.Element | null {
  const shown = useCell(useReview().inPlace);
  const threads = (useThreads().value ?? []).filter(
    (thread) => wanted(thread) && !shown.get(`thread ${thread.id}`),
  );
  if (threads.length === 0) return null;
  return (
    <section class="stack tight" aria-label={title}>
      <h2>{title}</h2>
      {threads.map((thread) => (
        <Thread key={thread.id} thread={thread} isStray />
      ))}
    </section>
  );
}
