import { expect, test } from 'vitest';
import { parseInvitationLink } from '../../shared/invitation-link';
import { SignIns } from '../../server/setup/sign-ins';
import { readAuditLog } from '../../server/team/audit-log';
import { invite, invitee } from '../../server/team/invitations';
import { addMember } from '../../server/team/roster';
import { actorOf, Team } from '../../server/team/team';
import { openStore } from '../support/store';

const MINUTE = 60_000;

function teamOnAClock() {
  const clock = { now: 0 };
  const now = () => clock.now;
  const store = openStore();
  const roster = { store, team: new Team(store, new SignIns(store, now), console, now) };
  const admin = actorOf(addMember(roster, { email: 'admin@example.com', role: 'admin' }));
  return { clock, roster, admin };
}

test('an invitation lasts 7 days', () => {
  const { clock, roster, admin } = teamOnAClock();
  const email = 'late@example.com';
  const { invitation } = invite(roster, { email }, admin, 'https://lazy.example.com');
  const { code } = parseInvitationLink(invitation.url)!;
  clock.now = 7 * 24 * 60 * MINUTE - 1;
  expect(invitee(roster, code)?.email).toBe(email);
  clock.now += 1;
  expect(invitee(roster, code)).toBeNull();
});

test('failed sign-ins are bounded, and push no other entry out', () => {
  const { clock, roster, admin } = teamOnAClock();
  const entries = () => roster.store.teamAudit.before(Number.MAX_SAFE_INTEGER, 5000, null);
  function failForAMinute() {
    for (let attempt = 0; attempt < 100; attempt++) roster.team.recordFailedSignIn('wrong', {});
    clock.now += MINUTE;
  }
  roster.team.record({ actor: admin, action: 'lazy/tasks/create' });
  roster.store.transaction(failForAMinute);
  expect(entries()).toHaveLength(1 + 60);
  roster.store.transaction(() => {
    for (let minute = 0; minute < 20; minute++) failForAMinute();
  });
  expect(entries()).toHaveLength(1 + 1000);
  expect(readAuditLog(roster, { member: 'admin@example.com', limit: 5 }).items).toHaveLength(1);
});
