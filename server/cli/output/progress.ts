import { oneLine, plainText } from '../../../shared/plain-text';
import type { ProgressEvent } from '../../../shared/progress';
import { indent, paintStderr as paint } from './style';

const CLEAR_LINE = '\r\x1b[2K';

/** Steps on stderr. In a terminal the current step and its latest output share one line. */
export class ProgressDisplay {
  private step: { message: string; since: number } | null = null;
  private told: readonly string[] = [];

  /** Notices that the person has just read, and need not read again. */
  omit(notices: readonly string[]): void {
    this.told = notices;
  }

  show(event: ProgressEvent): void {
    if (event.kind === 'notice' && this.told.includes(event.message)) return;
    if (!isLive()) {
      const text = plainText(event.message);
      const line = { step: text, notice: `note: ${text}`, output: indent(text) }[event.kind];
      process.stderr.write(`${line}\n`);
    } else if (event.kind === 'step') {
      this.finish();
      this.step = { message: oneLine(event.message), since: Date.now() };
      this.draw('');
    } else if (event.kind === 'notice') {
      process.stderr.write(`${CLEAR_LINE}${paint('yellow', '!')} ${plainText(event.message)}\n`);
      this.draw('');
    } else {
      this.draw(oneLine(event.message.trimEnd().split('\n').at(-1) ?? ''));
    }
  }

  /** Marks the current step as done. */
  finish(): void {
    this.end(paint('green', '✓'));
  }

  /** Marks the current step, if one is left, as the one that failed. */
  abandon(): void {
    this.end(paint('red', '✗'));
  }

  private end(mark: string): void {
    if (this.step === null) return;
    const seconds = (Date.now() - this.step.since) / 1000;
    const took = seconds < 1 ? '' : paint('dim', ` ${seconds.toFixed(1)} s`);
    process.stderr.write(`${CLEAR_LINE}${mark} ${this.step.message}${took}\n`);
    this.step = null;
  }

  private draw(detail: string): void {
    if (this.step === null) return;
    // Wrapping is off while it is drawn, since a wrapped line could not be redrawn in place.
    const line = `${paint('cyan', '›')} ${this.step.message}  ${paint('dim', detail)}`;
    process.stderr.write(`${CLEAR_LINE}\x1b[?7l${line}\x1b[?7h`);
  }
}

function isLive(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}
