import type { Params, Result } from '../../shared/protocol/methods';
import type { TeamAuditEntry } from '../../shared/protocol/team';
import type { AuditEntry } from '../store/team-audit-table';
import { memberNamed, requireTeam, type Roster } from './roster';

export function readAuditLog(
  roster: Roster,
  { member: name, limit, cursor }: Params<'lazy/team/audit'>,
): Result<'lazy/team/audit'> {
  requireTeam(roster);
  const { members, teamAudit } = roster.store;
  const member = name === undefined ? null : (members.lastWith(name) ?? memberNamed(roster, name));
  const from = cursor === undefined ? Number.MAX_SAFE_INTEGER : Number(cursor);
  const found = teamAudit.before(from, limit + 1, member?.id ?? null);
  const items = found.slice(0, limit).map((entry) => describe(roster, entry));
  return { items, next: found.length > limit ? String(items.at(-1)?.id) : null };
}

/** A member chooses their own name, so their address goes with it. */
function describe({ store }: Roster, { actor, at, ...entry }: AuditEntry): TeamAuditEntry {
  const member = actor?.member === undefined ? null : store.members.get(actor.member);
  const who = actor && {
    kind: actor.kind,
    name: actor.name ?? member?.name ?? null,
    email: member?.email ?? null,
  };
  return { ...entry, at: new Date(at).toISOString(), who };
}
