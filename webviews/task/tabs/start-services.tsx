import { Play, RotateCw } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { revealControls } from '../../../shared/plain-text';
import type { ServicesView } from '../../../shared/protocol/services';
import { problemText } from '../../../shared/refusal';
import { SERVICES_PLACE } from '../../../shared/terminal';
import { useRoleRefusal } from '../../data/use-access';
import { useMe } from '../../data/use-me';
import { useKept } from '../../data/use-kept';
import { RoleButton } from '../../operations/by-role';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { TerminalPanel } from '../../terminal/terminal-panel';
import { useTerminalAt } from '../../terminal/use-terminals';
import { Button } from '../../ui/button';
import { TextField } from '../../ui/text-field';

export function StartServices({
  view: { command, whyNoStart },
}: {
  view: ServicesView;
}): JSX.Element {
  const { session, open } = useTerminalAt(SERVICES_PLACE);
  const isMember = useMe() !== null;
  const mayChange = useRoleRefusal('lazy/services/setCommand') === null;
  const [clearing] = useOperation();
  const [isEditing, setEditing] = useState(false);
  const isStarting = session?.phase.value.kind === 'starting';
  const isUp = session !== null && !session.isOver;
  return (
    <section class="stack tight">
      <h2>Start services</h2>
      {isMember && (
        <p class="muted">
          They run in your own environment, and hold the task meanwhile. Your terminals reach them;
          the links above do not.
        </p>
      )}
      {command === null || isEditing ? (
        mayChange ? (
          <CommandForm saved={command} onDone={() => setEditing(false)} />
        ) : (
          <p class="muted">An admin can save a command that starts them.</p>
        )
      ) : (
        <div class="row">
          <Button
            look="primary"
            icon={isUp ? RotateCw : Play}
            whyNot={isStarting ? 'They are starting.' : whyNoStart && problemText(whyNoStart)}
            onClick={() => open({ run: command, title: 'Services' })}
          >
            {isUp ? 'Restart services' : 'Start services'}
          </Button>
          <span class="grow service-note">
            <code>{revealControls(command)}</code>
          </span>
          <RoleButton
            needs="lazy/services/setCommand"
            look="small"
            onClick={() => setEditing(true)}
          >
            Change command
          </RoleButton>
          <RoleButton
            needs="lazy/services/setCommand"
            look="small"
            onClick={() => clearing.run('lazy/services/setCommand', { command: null })}
          >
            Clear command
          </RoleButton>
        </div>
      )}
      <Outcome operation={clearing} />
      {session && <TerminalPanel key={session.key} session={session} />}
    </section>
  );
}

function CommandForm({ saved, onDone }: { saved: string | null; onDone: () => void }): JSX.Element {
  const form = useKept('start-services', { command: saved ?? '' });
  const [operation, { isRunning }] = useOperation();
  function leave(): void {
    form.clear();
    onDone();
  }
  async function save(): Promise<void> {
    if ((await operation.run('lazy/services/setCommand', form.fields)) !== null) leave();
  }
  return (
    <form
      class="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        void save();
      }}
    >
      <TextField
        form={form}
        name="command"
        label="Command"
        placeholder="npm run dev"
        hint="One line for the whole project, which runs in a task's container. Saving it does not change lazy.toml."
      />
      <Outcome operation={operation} />
      <div class="row">
        <Button type="submit" whyNot={isRunning ? 'It is being saved.' : null}>
          Save command
        </Button>
        {saved !== null && (
          <Button look="quiet" onClick={leave}>
            Cancel
          </Button>
        )}
      </div>
    </form>
  );
}
