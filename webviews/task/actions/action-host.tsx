import type { ComponentChildren, ComponentType, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { withQuery } from '../../app/router';
import { useAddress, useServices } from '../../app/services';
import { UndeferDialog } from '../../clusters/undefer-dialog';
import { SubmitDialog } from '../../forge/submit-dialog';
import { AcceptDialog } from './accept-dialog';
import { type Action, actionNamed, type DialogProps, OpenAction } from './actions';
import { CommitDialog } from './commit-dialog';
import { ReasonDialog } from './reason-dialog';
import { DeriveDialog, ReparentDialog, TagsDialog } from './tree-dialogs';
import {
  AgentReviewDialog,
  AskDialog,
  ResumeDialog,
  StartDialog,
  SyncDialog,
  UnblockDialog,
} from './turn-dialogs';
import { VariablesDialog } from './variables-dialog';

const DIALOGS: Record<Action, ComponentType<DialogProps>> = {
  start: StartDialog,
  resume: ResumeDialog,
  unblock: UnblockDialog,
  ask: AskDialog,
  review: AgentReviewDialog,
  sync: SyncDialog,
  submit: SubmitDialog,
  accept: AcceptDialog,
  stop: (props) => <ReasonDialog action="stop" {...props} />,
  reject: (props) => <ReasonDialog action="reject" {...props} />,
  close: (props) => <ReasonDialog action="close" {...props} />,
  reopen: (props) => <ReasonDialog action="reopen" {...props} />,
  revert: (props) => <ReasonDialog action="revert" {...props} />,
  defer: (props) => <ReasonDialog action="defer" {...props} />,
  undefer: UndeferDialog,
  clone: (props) => <DeriveDialog action="clone" {...props} />,
  redo: (props) => <DeriveDialog action="redo" {...props} />,
  rework: (props) => <DeriveDialog action="rework" {...props} />,
  reparent: ReparentDialog,
  tags: TagsDialog,
  variables: VariablesDialog,
  commit: CommitDialog,
};

/** Holds the open dialog. `?do=ACTION` opens one too, and since a link can say that, none acts unasked. */
export function ActionHost({ children }: { children: ComponentChildren }): JSX.Element {
  const { router } = useServices();
  const address = useAddress();
  const [action, setAction] = useState<Action | null>(null);
  useEffect(() => {
    const asked = actionNamed(address.query.get('do'));
    if (asked !== null) router.replace(withQuery(address, { do: null }));
    if (asked !== null || address.cause !== 'replace') setAction(asked);
  }, [address]);
  const Open = action && DIALOGS[action];
  const close = (): void => setAction((open) => (open === action ? null : open));
  return (
    <OpenAction.Provider value={setAction}>
      {children}
      {Open && <Open key={action} onClose={close} />}
    </OpenAction.Provider>
  );
}
