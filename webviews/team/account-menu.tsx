import './team.css';
import { CircleUser } from 'lucide';
import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import { useServices } from '../app/services';
import { useMe } from '../data/use-me';
import { ActionDialog } from '../operations/action-dialog';
import { Menu } from '../ui/menu';

/** Who is signed in. Nothing outside a team. */
export function AccountMenu(): JSX.Element | null {
  const { dialog, platform } = useServices();
  const me = useMe();
  if (me === null) return null;
  const name = oneLine(me.name);
  const text = <span class="account-name">{name}</span>;
  return (
    <Menu label={`Signed in as ${name}`} icon={CircleUser} text={text}>
      <p class="account-facts small">
        {me.email} · {me.role}
      </p>
      <a href="/settings/browsers">Sign-ins</a>
      {platform.editor === null && (
        <button type="button" onClick={() => dialog.set(<SignOutDialog />)}>
          Sign out
        </button>
      )}
    </Menu>
  );
}

function SignOutDialog(): JSX.Element {
  const { dialog } = useServices();
  return (
    <ActionDialog
      title="Sign out of this browser"
      submit="Sign out"
      method="lazy/dashboard/signOut"
      params={{}}
      // The page would otherwise go on showing what is private to them.
      onDone={() => location.reload()}
      onClose={() => dialog.set(null)}
    >
      <p>
        To come back you need the team's single sign-on, <code>lazy dashboard</code> in a terminal
        that is logged in, or a new invitation from the server.
      </p>
    </ActionDialog>
  );
}
