import { paidBy } from './payer';
import { oneLine } from './plain-text';
import type { AuditEntry, Denial } from './protocol/audit';
import { usageText } from './task-words';

export const LATENCY_NOTE =
  'Times are of the requests that succeeded, from the daemon to the endpoint and back.';

export function millisecondsText(milliseconds: number | null | undefined): string {
  if (milliseconds === null || milliseconds === undefined) return 'not recorded';
  return milliseconds < 1000
    ? `${Math.round(milliseconds)} ms`
    : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** What an entry has beyond its target and outcome. */
export function auditDetail({ request, reason }: Pick<AuditEntry, 'request' | 'reason'>): string {
  const facts =
    request === null
      ? []
      : [
          request.isFallback ? 'fallback' : null,
          request.status,
          request.model,
          millisecondsText(request.totalMs),
          request.usage && usageText(request.usage),
          paidBy(request.payer),
        ];
  return oneLine([reason, ...facts].filter((fact) => fact !== null).join(', '));
}

export function denialTitle({ kind, subject, count }: Denial): string {
  const what = kind === 'egress' ? `Connection to ${subject}` : subject;
  return oneLine(count === 1 ? what : `${what} (${count.toLocaleString('en')} times)`);
}

export function denialText({ reason, remedy }: Denial): string {
  return oneLine(remedy === null ? reason : `${reason} ${remedy}`);
}
