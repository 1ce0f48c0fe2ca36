import { auditDetail } from '../../shared/audit-wording';
import { isTaskless } from '../../shared/owner';
import type { NewAuditEntry } from '../usage/audit/audit-trail';
import type { LiveTurns } from './live-turns';

/** Tells whoever watches a turn of its model requests, and of whatever else did not get through. */
export function showTraffic(liveTurns: LiveTurns, entry: NewAuditEntry): void {
  const { task, target, outcome, reason, request } = entry;
  // An install makes hundreds of connections, which would bury the agent's own words.
  if (isTaskless(task) || (request === null && outcome === 'allowed')) return;
  const place = request !== null && URL.canParse(target) ? new URL(target).host : target;
  const title = outcome === 'allowed' ? place : `${place} ${outcome}`;
  const detail = auditDetail({ reason, request: request && { ...request, payer: undefined } });
  liveTurns.get(task)?.output.noteTraffic(detail === '' ? title : `${title}: ${detail}`);
}
