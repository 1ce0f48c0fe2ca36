import { type Fields, fieldsOf, parseJson, textOf } from './json';

/** Bytes as Latin-1 text, which keeps each of them, wherever a character is cut. */
export type Raw = string;

/** An event, or the bytes between two. The `raw` of all pieces together is the stream. */
export interface Piece {
  raw: Raw;
  /** That of its data, or else its name. */
  type: string;
  text: string;
  data: Fields;
  /** Whether it has data that is not JSON. */
  isUnparsed: boolean;
}

const FIELD = /^(?:\xef\xbb\xbf)?(data|event)(?::|$)/;
/** With a byte order mark, the most of a line that it takes to tell whether it is a field. */
const LONGEST_FIELD_START = 9;

/** Cuts a stream into pieces. What belongs to no event, such as a comment, is not held back. */
export class EventSplitter {
  private event: Raw = '';
  private name = '';
  private data: Raw[] = [];
  private line: Raw = '';
  private lineKind: 'unknown' | 'kept' | 'passed' = 'unknown';
  private endedInReturn = false;

  get heldBytes(): number {
    return this.event.length + this.line.length;
  }

  push(chunk: Raw): Piece[] {
    const pieces: Piece[] = [];
    for (const [, text = '', ending = ''] of chunk.matchAll(/([^\r\n]*)(\r\n?|\n|$)/g)) {
      if (text === '' && ending === '') continue;
      const isRestOfEnding = this.endedInReturn && text === '' && ending === '\n';
      this.endedInReturn = ending === '\r';
      if (!isRestOfEnding) pieces.push(...this.take(text, ending));
      else if (this.event === '') pieces.push(between(ending));
      else this.event += ending;
    }
    return pieces;
  }

  /** Some clients act on a last event that has no blank line after it. */
  end(): Piece[] {
    this.endLine('');
    return [this.data.length === 0 ? between(this.event) : this.dispatch()];
  }

  private take(text: Raw, ending: Raw): Piece[] {
    this.line += text;
    if (this.lineKind === 'unknown' && (ending !== '' || this.line.length >= LONGEST_FIELD_START)) {
      this.lineKind = this.event !== '' || FIELD.test(this.line) ? 'kept' : 'passed';
    }
    if (this.lineKind === 'passed') {
      const piece = between(this.line + ending);
      this.line = '';
      if (ending !== '') this.lineKind = 'unknown';
      return [piece];
    }
    if (ending === '') return [];
    const isBlank = this.line === '';
    this.endLine(ending);
    return isBlank ? [this.dispatch()] : [];
  }

  private endLine(ending: Raw): void {
    const [start = '', field] = FIELD.exec(this.line) ?? [];
    const value = this.line.slice(start.length);
    if (field === 'data') this.data.push(value);
    if (field === 'event') this.name = value.trim();
    this.event += this.line + ending;
    this.line = '';
    this.lineKind = 'unknown';
  }

  private dispatch(): Piece {
    const text = decoded(this.data.join('\n')).trim();
    const parsed = text === '' || text === '[DONE]' ? null : parseJson(text);
    const data = fieldsOf(parsed);
    const type = textOf(data.type) || this.name;
    const piece = { raw: this.event, type, text, data, isUnparsed: parsed === undefined };
    [this.event, this.name, this.data] = ['', '', []];
    return piece;
  }
}

/** An event that is named for its type, if it has one. */
export function eventOf(data: Fields): Raw {
  const name = /^[\w.]+$/.test(textOf(data.type)) ? `event: ${textOf(data.type)}\n` : '';
  return encoded(`${name}data: ${JSON.stringify(data)}\n\n`);
}

export function decoded(raw: Raw): string {
  return Buffer.from(raw, 'latin1').toString();
}

export function encoded(text: string): Raw {
  return Buffer.from(text).toString('latin1');
}

function between(raw: Raw): Piece {
  return { raw, type: '', text: '', data: {}, isUnparsed: false };
}
