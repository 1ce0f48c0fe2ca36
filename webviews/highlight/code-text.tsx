import type { JSX } from 'preact';
import type { LineColours } from './colours';
import { type Offsets, stretchesOf } from './stretches';

interface Props {
  text: string;
  colours?: LineColours;
  changed?: readonly Offsets[];
}

/** One line of code, with its colours, its changed words and nothing invisible. */
export function CodeText({ text, colours, changed }: Props): JSX.Element {
  return (
    <>
      {stretchesOf(text, colours, changed).map(({ text, colour, isChanged, isHidden }) => {
        const look = isHidden ? 'hidden-character' : colour === 'plain' ? '' : `syntax-${colour}`;
        if (isChanged) return <mark class={look}>{text}</mark>;
        return look === '' ? text : <span class={look}>{text}</span>;
      })}
    </>
  );
}
