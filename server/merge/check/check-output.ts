import { plainText } from '../../../shared/plain-text';
import type { ReportProgress } from '../../../shared/progress';
import { OutputLines } from '../../turns/output-lines';

/** In characters. A compiler's first error is at the start, and a test run's summary at the end. */
const KEPT_START = 16_000;
const KEPT_END = 48_000;
const SHOWN_LIVE = 1_000_000;

/** What a check prints: shown as it comes and kept for later, both within bounds. */
export class CheckOutput {
  private start = '';
  private end = '';
  private length = 0;
  private readonly lines: OutputLines;

  constructor(private readonly progress: ReportProgress) {
    this.lines = new OutputLines(progress);
  }

  add(text: string): void {
    const room = KEPT_START - this.start.length;
    this.start += text.slice(0, room);
    this.end = (this.end + text.slice(room)).slice(-KEPT_END);
    const wasLive = this.length <= SHOWN_LIVE;
    this.length += text.length;
    if (this.length <= SHOWN_LIVE) this.lines.write(text);
    else if (wasLive) {
      this.progress({ kind: 'notice', message: 'The rest of this output is too long to show.' });
    }
  }

  /** Shows a last line that has no line end, and gives what was kept. */
  finish(): string {
    if (this.length <= SHOWN_LIVE) this.lines.end();
    const missing = this.length - this.start.length - this.end.length;
    const gap = missing === 0 ? '' : `\n[${missing.toLocaleString('en')} characters left out]\n`;
    return plainText(this.start + gap + this.end).trimEnd();
  }
}
