import type { JSX } from 'preact';
import { problemOf, problemText } from '../../shared/refusal';
import { useServices } from '../app/services';
import { RoleButton } from '../operations/by-role';

interface Props {
  /** `recurring` is the size of the group that the item stands for. */
  item: { id: string; blocking: boolean; recurring?: number };
}

export function FlagToggle({ item: { id, blocking, recurring = 1 } }: Props): JSX.Element {
  const { connection, toast } = useServices();
  const flip = (): Promise<unknown> =>
    connection.call('lazy/raised/flag', { id, blocking: !blocking }).catch((error: unknown) => {
      toast.set({ text: problemText(problemOf(error)) });
    });
  return (
    <span title={recurring > 1 ? `Changes one of the ${recurring} in this group` : undefined}>
      <RoleButton needs="lazy/raised/flag" look="quiet small" onClick={flip}>
        Make {recurring > 1 ? 'this one' : 'it'} {blocking ? 'an FYI' : 'blocking'}
      </RoleButton>
    </span>
  );
}

export function FlagBadge({ blocking }: { blocking: boolean }): JSX.Element {
  return blocking ? (
    <span class="badge warn" title="It holds up accept while it is open">
      Blocking
    </span>
  ) : (
    <span class="badge" title="It never holds up accept">
      FYI
    </span>
  );
}
