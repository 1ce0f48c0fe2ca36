import { counted } from '../../shared/plain-text';
import type { Result } from '../../shared/protocol/methods';
import type { Problem } from '../../shared/refusal';

type Gates = Result<'lazy/merge/gates'>;

/** The gate to deal with first. The passphrase is none, since it is asked for on the way. */
export function firstGate(gates: readonly Problem[]): Problem | null {
  const shut = gates.filter(({ code }) => code !== 'passphrase_required');
  // The others are about work that the person has not seen.
  const first = shut.find(({ code }) => code === 'head_moved') ?? shut[0];
  if (first === undefined || shut.length === 1) return first ?? null;
  const others = `(The accept also waits for ${counted(shut.length - 1, 'other thing')}.)`;
  return { ...first, message: `${first.message} ${others}` };
}

/** What an accept will go through, a sentence each. */
export function whatFollows({ gates, check, ahead }: Gates): string[] {
  const hasFailed = check !== null && check.lastFailure !== null && !check.hasChanged;
  return [
    ...(gates.some(({ code }) => code === 'passphrase_required') ? ['Needs the passphrase.'] : []),
    ...(ahead.length === 0 ? [] : [`Waits behind ${ahead.join(', ')}.`]),
    ...(check === null ? [] : [`Runs the check "${check.command}".`]),
    ...(hasFailed ? ['That failed last time, and the task has not changed since.'] : []),
  ];
}

export function landedText({ task, commit }: Result<'lazy/merge/accept'>): string {
  return `Accepted ${task.code}: ${commit.slice(0, 7)} on ${task.target}.`;
}
