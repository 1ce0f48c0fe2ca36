import { Globe } from 'lucide';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import type { Input } from '../../shared/protocol/methods';
import { useRead } from '../data/use-read';
import { Outcome } from '../operations/outcome';
import { useOperation } from '../operations/use-operation';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Time } from '../ui/time';

export function Browsers(): JSX.Element {
  const [round, setRound] = useState(0);
  const reading = useRead(
    'lazy/dashboard/sessions',
    {},
    { version: useMemo(() => String(Date.now()), [round]) },
  );
  const [operation] = useOperation();
  async function signOut(params: Input<'lazy/dashboard/signOut'>): Promise<void> {
    await operation.run('lazy/dashboard/signOut', params);
    setRound(round + 1);
  }
  return (
    <>
      <div class="page-header">
        <p class="muted">
          <code>lazy dashboard</code> signs a browser in.
        </p>
        <Button look="danger" onClick={() => signOut({ all: true })}>
          Sign out every browser
        </Button>
      </div>
      <Outcome operation={operation} />
      <Loaded reading={reading}>
        {({ sessions }) =>
          sessions.length === 0 ? (
            <Empty icon={Globe} title="No browser is signed in" />
          ) : (
            <ul class="rows">
              {sessions.map(({ id, member, browser, createdAt, lastSeenAt, isCurrent }) => (
                <li key={id} class="row">
                  <div class="grow">
                    <strong>{oneLine(browser)}</strong>{' '}
                    {isCurrent && <span class="badge accent">This browser</span>}
                    <p class="muted small">
                      {member !== undefined && `${member} · `}Signed in <Time at={createdAt} />,
                      last seen <Time at={lastSeenAt} />
                    </p>
                  </div>
                  <Button look="small" onClick={() => signOut({ id })}>
                    Sign out
                  </Button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}
