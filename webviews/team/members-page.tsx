import { UserPlus } from 'lucide';
import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import type { TeamMember } from '../../shared/protocol/team';
import { memberStanding } from '../../shared/team-wording';
import { useServices } from '../app/services';
import { useMe } from '../data/use-me';
import { useRead } from '../data/use-read';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { InviteDialog, RemoveDialog, RoleDialog } from './member-dialogs';
import { AUDIT_LOG, useManagesTeam } from './use-team-pages';

export function MembersPage(): JSX.Element {
  const { dialog } = useServices();
  const actions = useManagesTeam() && (
    <>
      <a class="button" href={AUDIT_LOG}>
        Audit log
      </a>
      <Button look="primary" icon={UserPlus} onClick={() => dialog.set(<InviteDialog />)}>
        Invite
      </Button>
    </>
  );
  return (
    <Page title="Members" actions={actions}>
      <Loaded reading={useRead('lazy/team/list', {})}>
        {({ members }) => (
          <ul class="rows" aria-label="Members">
            {members.map((member) => (
              <MemberRow key={member.id} member={member} />
            ))}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}

function MemberRow({ member }: { member: TeamMember }): JSX.Element {
  const { dialog } = useServices();
  const { id, email, name, role, joinedAt } = member;
  const isMe = useMe()?.id === id;
  return (
    <li class="row">
      <div class="grow member-facts">
        <strong>{oneLine(name)}</strong> <span class="badge">{role}</span>{' '}
        {isMe && <span class="badge accent">You</span>}
        <p class="muted small">
          {email} · {memberStanding(member)}
        </p>
      </div>
      {useManagesTeam() && (
        <div class="row">
          {joinedAt === null && (
            <Button
              look="small"
              label={`New link for ${email}`}
              onClick={() => dialog.set(<InviteDialog again={member} />)}
            >
              New link
            </Button>
          )}
          <Button
            look="small"
            label={`Change role of ${email}`}
            onClick={() => dialog.set(<RoleDialog member={member} />)}
          >
            Change role
          </Button>
          <Button
            look="small danger"
            label={`Remove ${email}`}
            onClick={() => dialog.set(<RemoveDialog member={member} />)}
          >
            Remove
          </Button>
        </div>
      )}
    </li>
  );
}
