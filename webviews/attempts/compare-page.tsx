import './attempts.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useRead } from '../data/use-read';
import { Outcome } from '../operations/outcome';
import { useOperation } from '../operations/use-operation';
import { TaskScope } from '../review/task-scope';
import { AcceptDialog } from '../task/actions/accept-dialog';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { AttemptCard } from './attempt-card';

export function ComparePage({ name }: { name: string }): JSX.Element {
  const [operation] = useOperation();
  const [listedAt, setListedAt] = useState(0);
  // Any task's change has this read again, which must not pause the containers each time.
  const reading = useRead(
    'lazy/attempts/compare',
    { task: name, reusesListing: true },
    { version: String(listedAt) },
  );
  async function listAgain(): Promise<void> {
    await operation.run('lazy/attempts/compare', { task: name });
    setListedAt(Date.now());
  }
  const [accepting, setAccepting] = useState<string | null>(null);
  return (
    <Page title="Compare attempts">
      <Loaded reading={reading}>
        {({ attempts, winner }) =>
          attempts[0] === undefined ? (
            <p>
              <a href={taskHref(name)}>{name}</a> was not started with several agents, so there is
              nothing to compare.
            </p>
          ) : (
            <>
              <div>
                <strong>{oneLine(attempts[0].task.goal)}</strong>
                <p class="muted">
                  {winner === null
                    ? 'Accepting one closes the others, and keeps their work.'
                    : `${winner} was accepted.`}
                </p>
                {winner === null && (
                  <Button look="small" onClick={listAgain}>
                    Look for uncommitted files
                  </Button>
                )}
              </div>
              <Outcome operation={operation} />
              <div class="attempts">
                {attempts.map((attempt) => (
                  <AttemptCard
                    key={attempt.task.id}
                    attempt={attempt}
                    onAccept={() => setAccepting(attempt.task.code)}
                  />
                ))}
              </div>
            </>
          )
        }
      </Loaded>
      {accepting !== null && (
        <TaskScope key={accepting} name={accepting}>
          <AcceptDialog onClose={() => setAccepting(null)} />
        </TaskScope>
      )}
    </Page>
  );
}
