import { Lock } from 'lucide';
import type { ComponentChildren, ComponentProps, JSX } from 'preact';
import { type Need, useAccess, useRoleRefusal } from '../data/use-access';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';

interface Props {
  needs: Need;
  children: ComponentChildren;
}

/** A button that is left out for a role that may not use it. */
export function RoleButton({
  needs,
  ...rest
}: ComponentProps<typeof Button> & { needs: Need }): JSX.Element | null {
  return useRoleRefusal(needs) === null ? <Button {...rest} /> : null;
}

/** Leaves out a link or a control that the role has no use for. */
export function IfCleared({ needs, children }: Props): JSX.Element | null {
  return useRoleRefusal(needs) === null ? <>{children}</> : null;
}

/** Shows the reason in place of a section. It waits for the daemon's word, so nothing is read in vain. */
export function RoleSection({ needs, children }: Props): JSX.Element {
  const reason = useRoleRefusal(needs);
  return (
    <Loaded reading={useAccess()}>
      {() =>
        reason === null ? (
          <>{children}</>
        ) : (
          <Empty icon={Lock} title="Not open to you">
            {reason}
          </Empty>
        )
      }
    </Loaded>
  );
}
