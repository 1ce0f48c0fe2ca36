import { counted } from '../../shared/plain-text';
import type { Check } from '../../shared/protocol/setup';

const ORDER = { failed: 0, warning: 1, ok: 2 };

/** What needs the person comes first. */
export function byUrgency(checks: readonly Check[]): Check[] {
  return checks.toSorted((one, other) => ORDER[one.state] - ORDER[other.state]);
}

export function verdictOf(checks: readonly Check[]): string {
  const count = (state: Check['state']): number =>
    checks.filter((check) => check.state === state).length;
  const parts = [
    ...(count('failed') > 0 ? [`${counted(count('failed'), 'check')} failed`] : []),
    ...(count('warning') > 0 ? [counted(count('warning'), 'warning')] : []),
  ];
  return parts.length === 0
    ? 'Every check passed.'
    : `${parts.join(', ')}. Choose one for its remedy.`;
}
