import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import type { Hunk, HunkLine } from '../../shared/hunk';

export interface HunkPage {
  hunks: Hunk[];
  /** How many lines the next page has to skip. Null on the last. */
  next: number | null;
}

const LINES_PER_PAGE = 5000;
const BYTES_PER_PAGE = 500_000;
/** A minified file can be one line of many megabytes. */
const BYTES_PER_LINE = 20_000;

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/s;
const KINDS: Record<string, HunkLine['kind']> = { ' ': 'context', '+': 'added', '-': 'removed' };

/** Reads one file's patch as it arrives, and keeps a page of its lines. */
export class HunkPager {
  /** Set once a line has been seen that belongs to the next page. */
  isFull = false;
  private readonly hunks: Hunk[] = [];
  private hunk: Hunk | null = null;
  private oldLine = 0;
  private newLine = 0;
  private linesSeen = 0;
  private bytesKept = 0;
  private unfinished: Buffer = Buffer.alloc(0);

  constructor(private readonly skip: number) {}

  write(chunk: Buffer): void {
    for (let start = 0; start < chunk.length && !this.isFull;) {
      const end = chunk.indexOf(NEWLINE, start);
      this.append(chunk.subarray(start, end === -1 ? chunk.length : end));
      if (end === -1) return;
      this.readLine(this.unfinished);
      this.unfinished = Buffer.alloc(0);
      start = end + 1;
    }
  }

  page(): HunkPage {
    return { hunks: this.hunks, next: this.isFull ? this.linesSeen : null };
  }

  private append(bytes: Buffer): void {
    // Besides the text: its marker, and one byte that shows that it is too long.
    const piece = bytes.subarray(0, BYTES_PER_LINE + 2 - this.unfinished.length);
    this.unfinished =
      this.unfinished.length === 0 ? piece : Buffer.concat([this.unfinished, piece]);
  }

  private readLine(bytes: Buffer): void {
    const marker = String.fromCharCode(bytes[0] ?? 0);
    const kind = KINDS[marker];
    if (marker === '@') this.beginHunk(bytes.toString());
    else if (marker === '\\') this.noteMissingNewline();
    else if (kind !== undefined && this.hunk !== null) this.addLine(this.hunk, kind, bytes);
  }

  private beginHunk(header: string): void {
    const [, oldStart, oldLines = 1, newStart, newLines = 1, heading = ''] =
      HEADER.exec(header) ?? [];
    this.oldLine = Number(oldStart);
    this.newLine = Number(newStart);
    this.hunk = {
      oldStart: this.oldLine,
      oldLines: Number(oldLines),
      newStart: this.newLine,
      newLines: Number(newLines),
      heading,
      continued: false,
      lines: [],
    };
  }

  private addLine(hunk: Hunk, kind: HunkLine['kind'], bytes: Buffer): void {
    this.isFull = this.linesSeen - this.skip >= LINES_PER_PAGE || this.bytesKept >= BYTES_PER_PAGE;
    if (this.isFull) return;
    const oldLine = kind === 'added' ? null : this.oldLine++;
    const newLine = kind === 'removed' ? null : this.newLine++;
    this.linesSeen += 1;
    if (this.linesSeen <= this.skip) {
      hunk.continued = true;
      return;
    }
    if (hunk.lines.length === 0) this.hunks.push(hunk);
    hunk.lines.push({ kind, oldLine, newLine, ...decodeLine(bytes.subarray(1)) });
    this.bytesKept += bytes.length;
  }

  private noteMissingNewline(): void {
    const line = this.hunk?.lines.at(-1);
    if (line === undefined) return;
    // With no newline after it, a carriage return is part of the text.
    if (line.ending === 'crlf') line.text += '\r';
    line.ending = 'none';
  }
}

function decodeLine(bytes: Buffer): Pick<HunkLine, 'text' | 'ending' | 'latin1' | 'truncated'> {
  if (bytes.length > BYTES_PER_LINE) {
    const start = bytes.subarray(0, BYTES_PER_LINE);
    // The decoder holds back a character that the cut has split.
    const text = new StringDecoder('utf8').write(start);
    return Buffer.from(text).equals(start.subarray(0, Buffer.byteLength(text)))
      ? { text, truncated: true }
      : { text: start.toString('latin1'), latin1: true, truncated: true };
  }
  const isCrlf = bytes.at(-1) === RETURN;
  const body = isCrlf ? bytes.subarray(0, -1) : bytes;
  const text = isUtf8(body)
    ? { text: body.toString() }
    : { text: body.toString('latin1'), latin1: true };
  return isCrlf ? { ...text, ending: 'crlf' } : text;
}
