import { reviewerOf } from '../../shared/call';
import type { Params, Result } from '../../shared/protocol/methods';
import { emailAddress, personName } from '../../shared/protocol/team';
import { Refusal } from '../../shared/refusal';
import type { Repository } from '../git/repository';
import { issueInvitation } from './invitations';
import { addMember, describeMember, earliestAdmin, type Roster } from './roster';
import { actorOf } from './team';

interface Collaborators extends Roster {
  repository: Pick<Repository, 'identity'>;
  signIns: { signOutEveryone(): void };
}

/** Makes a single user's project a team's, with that user as its first admin. */
export async function enableTeam(
  project: Collaborators,
  params: Params<'lazy/team/enable'>,
  origin: string,
): Promise<Result<'lazy/team/enable'>> {
  const { store, team, repository, signIns } = project;
  // Without one the admin has to be named, which the refusal below says.
  const identity = await repository.identity().catch(() => null);
  if (team.isEnabled)
    return { member: describeMember(project, earliestAdmin(project)), invitation: null };

  const email = params.email ?? emailAddress.safeParse(identity?.email).data;
  if (email === undefined) {
    throw new Refusal('no_admin_email', 'Git has no email address here for the first admin.', {
      next: 'Name the address.',
      command: 'lazy team enable EMAIL',
    });
  }
  const name = params.name ?? personName.safeParse(identity?.name).data;
  return store.transaction(() => {
    signIns.signOutEveryone();
    const admin = addMember(project, { email, name, role: 'admin' });
    // They have drafts from the start, so no other admin may invite them anew.
    store.members.join(admin.id, admin.name, team.now());
    store.members.handOver(reviewerOf({ kind: 'human' }), reviewerOf(actorOf(admin)));
    store.messages.passReadsTo(admin.id);
    store.threads.passFilingsTo(admin.id);
    const invitation = issueInvitation(project, admin.id, null, origin);
    return { member: describeMember(project, team.current(admin.id)), invitation };
  });
}
