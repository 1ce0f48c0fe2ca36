import {
  auditDetail,
  denialText,
  denialTitle,
  LATENCY_NOTE,
  millisecondsText,
} from '../../../shared/audit-wording';
import { counted } from '../../../shared/plain-text';
import type { Denial } from '../../../shared/protocol/audit';
import type { Result } from '../../../shared/protocol/methods';
import { clockTime } from '../../../shared/time-text';
import { indent, paint } from './style';
import { renderTable } from './table';
import { paragraphs } from './task-text';

const DENIALS_SHOWN = 10;
const COLOURS = { allowed: 'dim', denied: 'yellow', failed: 'red' } as const;

export async function renderLatency({
  endpoints,
  from,
}: Result<'lazy/stats/latency'>): Promise<string> {
  if (from === null) return 'No model request is recorded.';
  const headings = [
    'REQUESTS',
    'FAILED',
    'AS FALLBACK',
    'FIRST BYTE',
    'P95',
    'WHOLE',
    'P95',
    'ENDPOINT',
  ];
  const rows = endpoints.map(({ endpoint, requests, failed, asFallback, firstByteMs, totalMs }) => [
    ...[requests, failed, asFallback].map(String),
    ...[firstByteMs?.p50, firstByteMs?.p95, totalMs?.p50, totalMs?.p95].map(millisecondsText),
    endpoint,
  ]);
  return paragraphs(
    await renderTable(headings, rows, ['AS FALLBACK']),
    paint('dim', `Medians and 95th percentiles since ${clockTime(from)}.\n${LATENCY_NOTE}`),
  );
}

export async function renderAudit({
  items,
  next,
  retentionDays,
}: Result<'lazy/stats/audit'>): Promise<string> {
  if (items.length === 0) {
    return `No such entry is in the audit trail, which goes back at most ${counted(retentionDays, 'day')}.`;
  }
  const rows = items.map((entry) => [
    clockTime(entry.at),
    entry.task,
    entry.kind,
    { text: entry.outcome, colour: COLOURS[entry.outcome] },
    [entry.target, auditDetail(entry)].filter(Boolean).join(': '),
  ]);
  return paragraphs(
    await renderTable(['TIME', 'TASK', 'KIND', 'OUTCOME', 'WHAT'], rows),
    next === null ? '' : paint('dim', `For older entries, add --cursor ${next}`),
  );
}

export function renderDenials(denials: readonly Denial[], code: string): string {
  if (denials.length === 0) return '';
  const lines = denials
    .slice(0, DENIALS_SHOWN)
    .map((denial) => `${denialTitle(denial)}\n${indent(paint('dim', denialText(denial)))}`);
  const rest = denials.length - DENIALS_SHOWN;
  if (rest > 0) lines.push(`And ${rest} more: lazy stats audit --task ${code} --outcome denied`);
  return `${paint('bold', 'Denied')}\n${indent(lines.join('\n'))}`;
}
