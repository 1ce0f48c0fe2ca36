import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Result } from '../../shared/protocol/methods';
import type { TeamMember } from '../../shared/protocol/team';
import { type Role, ROLES } from '../../shared/team';
import { ROLE_SUMMARIES } from '../../shared/team-wording';
import { clockTime } from '../../shared/time-text';
import { useServices } from '../app/services';
import { ActionDialog } from '../operations/action-dialog';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { Dialog } from '../ui/dialog';
import { InputField } from '../ui/input-field';
import { SelectField } from '../ui/select-field';

/** `again` is someone who has not used their link, or has lost it. */
export function InviteDialog({ again }: { again?: TeamMember }): JSX.Element {
  const { dialog } = useServices();
  const [email, setEmail] = useState(again?.email ?? '');
  const [role, setRole] = useState(again?.role ?? 'member');
  return (
    <ActionDialog
      title="Invite someone"
      submit="Make the link"
      whyNot={email.trim() === '' ? 'Give their email address.' : null}
      method="lazy/team/invite"
      params={{ email, role }}
      onDone={(result) => dialog.set(<LinkDialog {...result} />)}
      onClose={() => dialog.set(null)}
    >
      <InputField
        label="Email address"
        hint="lazy sends no mail. You get a link to pass on."
        inputMode="email"
        autocomplete="off"
        value={email}
        onChange={setEmail}
      />
      <RoleField role={role} onChange={setRole} />
    </ActionDialog>
  );
}

function LinkDialog({ member, invitation, warning }: Result<'lazy/team/invite'>): JSX.Element {
  const { dialog } = useServices();
  const close = (): void => dialog.set(null);
  return (
    <Dialog title="Send this link" onClose={close}>
      <div class="stack">
        <p class="breaks">
          Whoever uses it first becomes <strong>{member.email}</strong>, so send it only to them. It
          works until {clockTime(invitation.expiresAt)}, and is not shown again.
        </p>
        <div class="row">
          <input
            class="grow mono"
            aria-label="Invitation link"
            readOnly
            value={invitation.url}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
          <CopyButton text={invitation.url} label="Copy the link" />
        </div>
        {warning !== undefined && (
          <p class="muted">
            {warning.message} {warning.remedy.next}
          </p>
        )}
        <div class="dialog-buttons">
          <Button look="primary" onClick={close}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

export function RoleDialog({ member }: { member: TeamMember }): JSX.Element {
  const { dialog } = useServices();
  const [role, setRole] = useState(member.role);
  return (
    <ActionDialog
      title={`Change the role of ${member.email}`}
      submit="Change role"
      method="lazy/team/role"
      params={{ member: member.id, role }}
      onClose={() => dialog.set(null)}
    >
      <RoleField role={role} onChange={setRole} />
    </ActionDialog>
  );
}

export function RemoveDialog({ member }: { member: TeamMember }): JSX.Element {
  const { dialog } = useServices();
  return (
    <ActionDialog
      title={`Remove ${member.email}`}
      submit="Remove"
      look="danger"
      method="lazy/team/remove"
      params={{ member: member.id }}
      onClose={() => dialog.set(null)}
    >
      <p>
        Their sign-ins, invitations and terminals end at once. What they did stays in the history,
        under their name.
      </p>
    </ActionDialog>
  );
}

function RoleField({
  role,
  onChange,
}: {
  role: Role;
  onChange: (role: Role) => void;
}): JSX.Element {
  return (
    <SelectField label="Role" hint={ROLE_SUMMARIES[role]} value={role} onChange={onChange}>
      {ROLES.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </SelectField>
  );
}
