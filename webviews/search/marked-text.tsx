import './search.css';
import type { JSX } from 'preact';

/** Plain text, with the given stretches marked. They are in order and apart. */
export function MarkedText({
  text,
  marks,
}: {
  text: string;
  marks: readonly { start: number; end: number }[];
}): JSX.Element {
  return (
    <>
      {marks.map(({ start, end }, at) => (
        <>
          {text.slice(marks[at - 1]?.end ?? 0, start)}
          <mark class="found">{text.slice(start, end) || ' '}</mark>
        </>
      ))}
      {text.slice(marks.at(-1)?.end ?? 0)}
    </>
  );
}
