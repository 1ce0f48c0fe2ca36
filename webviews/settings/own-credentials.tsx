import { KeyRound } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeKind, describeMissing, describeSource } from '../../shared/credential-variables';
import type { TeamMember } from '../../shared/protocol/team';
import { useRead } from '../data/use-read';
import { ActionDialog } from '../operations/action-dialog';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { CredentialDialog } from './credential-dialog';

/** A member's own, by name only. The project's are kept at the server. */
export function OwnCredentials({ me }: { me: TeamMember }): JSX.Element {
  const [connected, setConnected] = useState<string | null>(null);
  const [removed, setRemoved] = useState<string | null>(null);
  const mayConnect = me.role !== 'viewer';
  const reading = useRead('lazy/auth/list', {});
  const { missing = [] } = reading.value ?? {};
  return (
    <>
      <div class="page-header">
        <p class="muted">
          These are yours alone. Your turns, asks and reviews spend them, and so does whatever
          follows from those. Nobody is shown one again, and agents never get them.
        </p>
        {mayConnect && (
          <Button onClick={() => setConnected(missing[0] ?? 'anthropic')}>
            Connect a credential
          </Button>
        )}
      </div>
      {missing.length > 0 && <p class="callout warn">{describeMissing(missing)}</p>}
      <Loaded reading={reading}>
        {({ credentials }) =>
          credentials.length === 0 ? (
            <Empty icon={KeyRound} title="You have connected no credential">
              {mayConnect
                ? 'Claude Code and Pi look for one named anthropic, Codex for openai, and Cursor for cursor.'
                : 'A viewer runs no agent, and so needs none.'}
            </Empty>
          ) : (
            <ul class="rows">
              {credentials.map((each) => (
                <li key={each.name} class="row">
                  <div class="grow">
                    <strong>{each.name}</strong>{' '}
                    <span class={each.isLost ? 'badge bad' : 'badge'}>{describeKind(each)}</span>
                    <div class="muted small">{describeSource(each)}</div>
                  </div>
                  {mayConnect && (
                    <Button
                      look="small"
                      label={`Replace ${each.name}`}
                      onClick={() => setConnected(each.name)}
                    >
                      Replace
                    </Button>
                  )}
                  <Button
                    look="small danger"
                    label={`Disconnect ${each.name}`}
                    onClick={() => setRemoved(each.name)}
                  >
                    Disconnect
                  </Button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {connected !== null && <ConnectDialog usual={connected} onClose={() => setConnected(null)} />}
      {removed !== null && (
        <ActionDialog
          title={`Disconnect ${removed}`}
          submit="Disconnect"
          look="danger"
          method="lazy/auth/remove"
          params={{ name: removed }}
          onClose={() => setRemoved(null)}
        >
          <p>A turn that is running goes on. Nothing further that needs it runs in your name.</p>
        </ActionDialog>
      )}
    </>
  );
}

function ConnectDialog({ usual, onClose }: { usual: string; onClose: () => void }): JSX.Element {
  const agents = useRead('lazy/agents/list', {}).value?.agents ?? [];

  function nameHint(name: string): string {
    const users = agents.filter(({ credential }) => credential === name).map((each) => each.name);
    return users.length === 0
      ? 'What an agent profile, or its fallback, calls it.'
      : `Spent by ${users.join(', ')}.`;
  }

  return (
    <CredentialDialog
      title="Connect a credential"
      submit="Connect"
      firstName={usual}
      nameHint={nameHint}
      secretHint={'An API key or, for a Claude subscription, what "claude setup-token" prints.'}
      onClose={onClose}
    />
  );
}
