import { LIMITS } from '../../shared/limits';

/** Room for a whole reply, escaped as JSON. */
const LONGEST_LINE = 8 * LIMITS.text;

/** Cuts a stream into lines. One that is too long is dropped, so memory stays bounded. */
export class LineSplitter {
  /** Null while the rest of an over-long line goes by. */
  private partial: string | null = '';

  constructor(private readonly longestLine = LONGEST_LINE) {}

  push(chunk: string): string[] {
    const pieces = chunk.split('\n');
    const rest = pieces.pop() ?? '';
    const lines = pieces.flatMap((piece) => {
      this.extend(piece);
      return this.end();
    });
    this.extend(rest);
    return lines;
  }

  /** The line that no line end has closed, if any. */
  end(): string[] {
    const line = this.partial;
    this.partial = '';
    return line ? [line] : [];
  }

  private extend(piece: string): void {
    if (this.partial === null) return;
    const fits = this.partial.length + piece.length <= this.longestLine;
    this.partial = fits ? this.partial + piece : null;
  }
}
