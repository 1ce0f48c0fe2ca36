import type { EndpointLatency } from '../../../shared/protocol/audit';
import type { AuditRow } from '../../store/audit-file';

/** The busiest endpoint first. Token counts and cancelled requests would flatter the times. */
export function latencyByEndpoint(rows: readonly AuditRow[]): EndpointLatency[] {
  const groups = new Map<string, AuditRow[]>();
  for (const row of rows) {
    const group = groups.get(row.target) ?? [];
    groups.set(row.target, group);
    group.push(row);
  }
  return [...groups]
    .map(([endpoint, group]) => {
      const timed = group.flatMap(({ reason, request }) => (reason === null && request) || []);
      return {
        endpoint,
        requests: group.length,
        failed: group.filter(({ outcome }) => outcome === 'failed').length,
        asFallback: group.filter(({ request }) => request?.isFallback).length,
        firstByteMs: percentiles(timed.flatMap(({ firstByteMs }) => firstByteMs ?? [])),
        totalMs: percentiles(timed.map(({ totalMs }) => totalMs)),
      };
    })
    .sort((one, other) => other.requests - one.requests);
}

/** By nearest rank, so each is a time that was measured. */
function percentiles(times: number[]): EndpointLatency['totalMs'] {
  if (times.length === 0) return null;
  const sorted = times.toSorted((one, other) => one - other);
  const at = (percent: number): number =>
    sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? 0;
  return { p50: at(50), p95: at(95), p99: at(99) };
}
