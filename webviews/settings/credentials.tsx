import { KeyRound } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeKind, describeSource } from '../../shared/credential-variables';
import { FORGE_TOKEN_GUIDES, isForgeToken } from '../../shared/forge-tokens';
import { useRead } from '../data/use-read';
import { ActionDialog } from '../operations/action-dialog';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { CredentialDialog } from './credential-dialog';
import { OwnCredentials } from './own-credentials';

/** Their names only. A secret is never read back, and never kept by the page. */
export function Credentials(): JSX.Element {
  return (
    <Loaded reading={useRead('lazy/team/me', {})}>
      {({ member }) => (member === null ? <ProjectCredentials /> : <OwnCredentials me={member} />)}
    </Loaded>
  );
}

function ProjectCredentials(): JSX.Element {
  const [isAdding, setAdding] = useState(false);
  const [removed, setRemoved] = useState<string | null>(null);
  return (
    <>
      <div class="page-header">
        <p class="muted">
          Agents never get these. The daemon adds them to requests for models, registries and
          forges.
        </p>
        <Button onClick={() => setAdding(true)}>Add a credential</Button>
      </div>
      <Loaded reading={useRead('lazy/auth/list', {})}>
        {({ credentials }) =>
          credentials.length === 0 ? (
            <Empty icon={KeyRound} title="No credentials">
              Claude Code and Pi look for one named anthropic, Codex for openai, and Cursor for
              cursor. A forge's token is named github, gitlab or gitea.
            </Empty>
          ) : (
            <ul class="rows">
              {credentials.map(({ name, kind, source, keptIn }) => (
                <li key={`${name} ${source}`} class="row">
                  <strong>{name}</strong>
                  <span class="badge">
                    {kind === 'oauth' ? 'OAuth token' : describeKind({ name, kind })}
                  </span>
                  <span class="grow muted small">{describeSource({ source, keptIn })}</span>
                  <Button
                    look="small danger"
                    label={`Remove ${name}`}
                    onClick={() => setRemoved(name)}
                  >
                    Remove
                  </Button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {isAdding && <AddDialog onClose={() => setAdding(false)} />}
      {removed !== null && (
        <ActionDialog
          title={`Remove ${removed}`}
          submit="Remove"
          look="danger"
          method="lazy/auth/remove"
          params={{ name: removed }}
          onClose={() => setRemoved(null)}
        >
          <p>
            The stored credential is removed for all of your projects. One from the daemon's
            environment stays.
          </p>
        </ActionDialog>
      )}
    </>
  );
}

function AddDialog({ onClose }: { onClose: () => void }): JSX.Element {
  return (
    <CredentialDialog
      title="Add a credential"
      submit="Store"
      firstName="anthropic"
      nameHint={(name) =>
        isForgeToken(name)
          ? FORGE_TOKEN_GUIDES[name]
          : 'For a forge: github, gitlab, gitea, or its host.'
      }
      secretHint="It is stored for all of your projects."
      onClose={onClose}
    />
  );
}
