import type { TeamAuditEntry, TeamMember } from './protocol/team';
import type { Role } from './team';
import { ago, clockTime } from './time-text';

export const ROLE_SUMMARIES: Record<Role, string> = {
  admin: 'Also manages members and settings, and reads the audit log.',
  member: 'Starts, reviews and accepts tasks.',
  viewer: 'Only reads.',
};

export function memberStanding({ joinedAt, invitedUntil }: TeamMember): string {
  if (joinedAt !== null) return `joined ${ago(joinedAt)}`;
  return invitedUntil === null
    ? 'needs a new invitation'
    : `invited until ${clockTime(invitedUntil)}`;
}

export function auditWho({ who }: TeamAuditEntry): string {
  if (who === null) return 'not signed in';
  const person = who.email ?? 'the server';
  return who.kind === 'builder' ? `a builder of ${person}` : person;
}

export function auditAction({ action }: TeamAuditEntry): string {
  return action.replace(/^lazy\//, '');
}

export function auditFields({ details }: TeamAuditEntry): string {
  return Object.entries(details)
    .map(([name, value]) => `${name}: ${value}`)
    .join(', ');
}
