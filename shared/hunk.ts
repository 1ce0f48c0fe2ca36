export interface HunkLine {
  kind: 'context' | 'added' | 'removed';
  /** Null on the side that lacks the line. */
  oldLine: number | null;
  newLine: number | null;
  /** Without its line end. */
  text: string;
  /** Left out for a plain `\n`. */
  ending?: 'crlf' | 'none';
  /** The line is not UTF-8, so `text` has one character for each byte. */
  latin1?: boolean;
  /** `text` is only the start of a very long line. */
  truncated?: boolean;
}

export interface Hunk {
  /** These four describe the whole hunk, even when `lines` is a part of it. */
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** The line above the hunk that git takes for the start of its function. */
  heading: string;
  /** The hunk began on the page before. */
  continued: boolean;
  lines: HunkLine[];
}
