import { oneLine } from '../../shared/plain-text';
import type { ProgressEvent } from '../../shared/progress';
import type { TerminalEnd } from '../../shared/protocol/terminals';
import type { Problem } from '../../shared/refusal';
import type { TerminalKind } from '../../shared/terminal';

export const KIND_NAMES: Record<TerminalKind, string> = {
  shell: 'Shell',
  pair: 'Pair',
  chat: 'Chat',
};

const STYLES = { step: '3', output: '2', notice: '33', problem: '31', plain: '0' };

/** One line of lazy's own. Its text may be a build's, and cannot drive the terminal. */
export function line(style: keyof typeof STYLES, text: string): string {
  return `\x1b[${STYLES[style]}m${oneLine(text)}\x1b[0m\r\n`;
}

export function progressLine({ kind, message }: ProgressEvent): string {
  return line(kind, kind === 'step' ? `${message}…` : message);
}

export function problemLines({ message, remedy }: Problem): string {
  return [
    ...message.split('\n').map((text) => line('problem', text)),
    line('plain', remedy.next),
    remedy.command === undefined ? '' : `  ${line('plain', remedy.command)}`,
  ].join('');
}

/** What became of a pairing or a chat. Null for a shell, which is no turn. */
export function recordOf(kind: TerminalKind, task: string, end: TerminalEnd): string | null {
  if (kind === 'shell') return null;
  const subject = kind === 'pair' ? `The pairing on ${task}` : `The chat with ${task}`;
  if (end.turn !== null) return `${subject} is recorded as turn ${end.turn}.`;
  return end.problem === null ? `${subject} has ended, with nothing to record.` : null;
}
