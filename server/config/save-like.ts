import { encodingOf } from '../../shared/decode-text';

const MARK = '\ufeff';
const LINE_END = /\r\n?|\n/g;

/** `text`, which has `\n` line ends, in the encoding and with the mark and line ends of `original`. */
export function saveLike(original: Buffer, text: string): Buffer {
  const encoding = encodingOf(original);
  const old = new TextDecoder(encoding, { ignoreBOM: true }).decode(original);
  const mark = old.startsWith(MARK) ? MARK : '';
  const content = withLineEndsOf(old.slice(mark.length), text);
  const encode = (whole: string): Buffer => {
    if (encoding === 'utf-8') return Buffer.from(whole);
    const bytes = Buffer.from(whole, 'utf16le');
    return encoding === 'utf-16be' ? bytes.swap16() : bytes;
  };
  const bytes = encode(mark + content);
  // UTF-16 without a mark is known only by its share of ASCII, which an edit can lower.
  return encodingOf(bytes) === encoding ? bytes : encode(MARK + content);
}

/** A file may mix its line ends, so the lines around the change each keep their own. */
function withLineEndsOf(old: string, text: string): string {
  const [oldLines, lines] = [old.split(LINE_END), text.split('\n')];
  const ends = old.match(LINE_END) ?? [];
  const added = lines.length - oldLines.length;
  const firstChanged = lines.findIndex((line, at) => line !== oldLines[at]);
  const endOf = (at: number): string => {
    // An added line ends as the one before it does.
    const oldAt = at < firstChanged ? at : Math.max(at - added, firstChanged - 1);
    return ends[Math.max(oldAt, 0)] ?? ends.at(-1) ?? '\n';
  };
  return lines.map((line, at) => (at === lines.length - 1 ? line : line + endOf(at))).join('');
}
