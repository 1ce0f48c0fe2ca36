import { plainText } from '../../shared/plain-text';
import type { AgentFailure, RunEnd } from './harness';

/** How a process ended, with the last thing it complained of. */
export function exitDetail(subject: string, { exit, stderrTail }: RunEnd): string {
  const how =
    exit.kind === 'exited' ? `exited with code ${exit.code}` : `was ended by ${exit.signal}`;
  const complaint = plainText(stderrTail).trim().split('\n').slice(-5).join('\n').slice(-1000);
  return complaint === '' ? `${subject} ${how}.` : `${subject} ${how}: ${complaint}`;
}

/** For a CLI that a shell script starts, and that ended without saying how its turn went. */
export function failureWithoutVerdict(
  { exit }: RunEnd,
  detail: string,
  wrongUsage: RegExp,
): AgentFailure {
  // The shell's codes for a program that is missing or cannot be run.
  if (exit.kind === 'exited' && [126, 127].includes(exit.code)) {
    const advice = "Install it where the agent runs, or give its path as the profile's command.";
    return { kind: 'config', detail: `${detail}\n${advice}` };
  }
  return { kind: wrongUsage.test(detail) ? 'config' : 'crash', detail };
}
