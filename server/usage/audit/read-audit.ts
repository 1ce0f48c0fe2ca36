import { isTaskless } from '../../../shared/owner';
import type { Params, Result } from '../../../shared/protocol/methods';
import { parseSince } from '../../../shared/since';
import type { ConfigFile } from '../../config/config-file';
import type { AuditFilter } from '../../store/audit-file';
import type { Store } from '../../store/store';
import { findTask } from '../../tasks/find-task';
import { isoTime } from '../../tasks/summary';
import type { AuditTrail } from './audit-trail';
import { latencyByEndpoint } from './latency';

interface Collaborators {
  store: Store;
  configFile: ConfigFile;
  audit: AuditTrail;
}

const REQUESTS_TIMED = 5000;

export function listAudit(
  { store, configFile, audit }: Collaborators,
  params: Params<'lazy/stats/audit'>,
): Result<'lazy/stats/audit'> {
  const { kind, outcome, cursor, limit } = params;
  const before = cursor === undefined ? undefined : Number(cursor);
  const rows = audit.list({ ...scopeOf(store, params), kind, outcome, before }, limit + 1);
  const items = rows.slice(0, limit).map((row) => ({
    ...row,
    at: isoTime(row.at),
    // A store from a backup may lack a task that the trail knows.
    task: store.tasks.withIdPrefix(row.task, 1)[0]?.code ?? row.task,
  }));
  return {
    items,
    next: rows.length > limit ? String(items.at(-1)?.id) : null,
    retentionDays: configFile.read().config.proxy.audit_retention_days,
  };
}

export function describeLatency(
  { store, audit }: Collaborators,
  params: Params<'lazy/stats/latency'>,
): Result<'lazy/stats/latency'> {
  const rows = audit.list({ ...scopeOf(store, params), kind: 'request' }, REQUESTS_TIMED);
  const oldest = rows.at(-1);
  return { endpoints: latencyByEndpoint(rows), from: oldest ? isoTime(oldest.at) : null };
}

export function listDenials(
  { store, audit }: Collaborators,
  { task }: Params<'lazy/denials/list'>,
): Result<'lazy/denials/list'> {
  const denials = audit.denialsOf(findTask(store, task).id);
  return { denials: denials.map((denial) => ({ ...denial, at: isoTime(denial.at) })) };
}

function scopeOf(store: Store, { task, since }: Params<'lazy/stats/latency'>): AuditFilter {
  return {
    task: task === undefined || isTaskless(task) ? task : findTask(store, task).id,
    since: since === undefined ? undefined : parseSince(since),
  };
}
