import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import type { Config } from '../../config/schema';
import { OPEN_ANOTHER } from './session';

/** What follows ESC when a terminal answers a program's question, or reports its focus. */
const REPORT = /^(?:\[[?>]?[\d;]*(?:[Rcnt]|\$y)|\[\?\d*u|\[[IO]|[\]P][^]*|\\)$/;

export interface TimeLimits {
  expired: AbortSignal;
  onInput: (bytes: Buffer) => void;
  cancel: () => void;
}

/** Ends one terminal when nobody has typed in it for long, and in any case when it is old. */
export function timeLimits(settings: Config['member_terminals']): TimeLimits {
  const expiry = new AbortController();
  const after = (seconds: number, code: string, words: string): NodeJS.Timeout =>
    setTimeout(() => {
      const message = `This terminal was closed after ${lengthOf(seconds)}${words}.`;
      expiry.abort(new Refusal(code, message, OPEN_ANOTHER));
    }, seconds * 1000);
  const idle = after(settings.idle_timeout, 'terminal_idle', ' with nobody typing in it');
  const total = after(
    settings.max_duration,
    'terminal_expired',
    ', which is the longest one lasts',
  );
  return {
    expired: expiry.signal,
    onInput(bytes) {
      if (isTyping(bytes)) idle.refresh();
    },
    cancel: () => [idle, total].forEach((timer) => clearTimeout(timer)),
  };
}

/** A program that keeps asking for the cursor's place is answered with nobody there. */
export function isTyping(bytes: Buffer): boolean {
  const [before, ...sequences] = bytes.toString('latin1').split('\u001b');
  return before !== '' || !sequences.every((sequence) => REPORT.test(sequence));
}

function lengthOf(seconds: number): string {
  if (seconds % 3600 === 0) return counted(seconds / 3600, 'hour');
  return seconds % 60 === 0 ? counted(seconds / 60, 'minute') : counted(seconds, 'second');
}
