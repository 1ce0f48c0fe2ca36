import { plainText } from '../../shared/plain-text';
import type { RunEnd } from './harness';

/** How a process ended, with the last thing it complained of. */
export function exitDetail(subject: string, { exit, stderrTail }: RunEnd): string {
  const how =
    exit.kind === 'exited' ? `exited with code ${exit.code}` : `was ended by ${exit.signal}`;
  const complaint = plainText(stderrTail).trim().split('\n').slice(-5).join('\n').slice(-1000);
  return complaint === '' ? `${subject} ${how}.` : `${subject} ${how}: ${complaint}`;
}
