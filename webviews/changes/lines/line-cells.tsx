import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { AnchorSide } from '../../../shared/anchor';
import { lineId } from '../../comments/place';
import { CodeText } from '../../highlight/code-text';
import type { LineColours } from '../../highlight/colours';
import { changedWords } from './changed-words';
import { type DiffLine, numberOn } from './diff-lines';

const SIGNS = { added: '+', removed: '−', context: '' };

interface NumberProps {
  file: string;
  side: AnchorSide;
  line: DiffLine | null;
  /** The row's look, where this side has no line. */
  look: string;
  takesComments: boolean;
}

export function NumberCell({ file, side, line, look, takesComments }: NumberProps): JSX.Element {
  const number = line && numberOn(side, line);
  if (number === null) return <td class={`line-number ${look}`} />;
  return (
    <td
      id={lineId(file, side, number)}
      class={`line-number ${look}`}
      data-side={side}
      data-line={number}
    >
      {takesComments ? (
        <button
          type="button"
          class="line-button"
          tabIndex={-1}
          data-side={side}
          data-line={number}
          aria-label={`Comment on ${side === 'old' ? 'old ' : ''}line ${number}`}
        >
          {number}
        </button>
      ) : (
        number
      )}
    </td>
  );
}

interface CodeProps {
  line: DiffLine | null;
  /** The line that it replaced, or that replaced it. */
  partner: DiffLine | undefined;
  colours: LineColours | undefined;
  look: string;
}

export function CodeCell({ line, partner, colours, look }: CodeProps): JSX.Element {
  const content = useMemo(() => {
    if (line === null) return null;
    const { kind, text, ending, truncated, latin1 } = line;
    const changed =
      partner &&
      (kind === 'added'
        ? changedWords(partner.text, text).new
        : changedWords(text, partner.text).old);
    const notes = [
      ending === 'none' && 'no line end',
      ending === 'crlf' && partner !== undefined && partner.ending !== 'crlf' && 'CRLF',
      latin1 && 'not UTF-8',
      truncated && 'only the start of a very long line',
    ].filter(Boolean);
    return (
      <div>
        <CodeText text={text} colours={colours} changed={changed} />
        {notes.length > 0 && <span class="line-note">{notes.join(', ')}</span>}
      </div>
    );
  }, [line, partner, colours]);
  return (
    <td class={`line-code ${look}`} data-sign={line && SIGNS[line.kind]}>
      {content}
    </td>
  );
}
