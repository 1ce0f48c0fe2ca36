import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { LEFTOVER_KINDS, LEFTOVER_MEANINGS, type LeftoverKind } from '../../shared/leftover-kinds';
import {
  countOf,
  describeLeftover,
  describeOutcome,
  removableIds,
} from '../../shared/leftover-wording';
import { oneLine } from '../../shared/plain-text';
import type { Leftover } from '../../shared/protocol/setup';
import { ActionDialog } from '../operations/action-dialog';
import { Outcome } from '../operations/outcome';
import { useOperation } from '../operations/use-operation';
import { Button } from '../ui/button';

export function CleanUp(): JSX.Element {
  return (
    <section class="stack" aria-labelledby="clean-up">
      <h2 id="clean-up">Clean up</h2>
      <ul class="rows">
        {LEFTOVER_KINDS.map((kind) => (
          <Kind key={kind} kind={kind} />
        ))}
      </ul>
    </section>
  );
}

/** The list stays as it was read, so that what is removed is what the person saw. */
function Kind({ kind }: { kind: LeftoverKind }): JSX.Element {
  const [operation, { isRunning }] = useOperation();
  const [listed, setListed] = useState<Leftover[] | null>(null);
  const [said, setSaid] = useState<string[]>([]);
  const ids = removableIds(listed ?? []);
  async function list(): Promise<void> {
    setSaid([]);
    const result = await operation.run('lazy/system/leftovers', { kind });
    if (result?.leftovers.length === 0) setSaid(['There are none.']);
    else setListed(result?.leftovers ?? null);
  }
  return (
    <li class="stack tight">
      <div class="row">
        <p class="grow">Removes {LEFTOVER_MEANINGS[kind]}.</p>
        <Button look="small" whyNot={isRunning ? 'It is under way.' : null} onClick={list}>
          Clean up {kind}…
        </Button>
      </div>
      <Outcome operation={operation} />
      {said.length > 0 && (
        <div class="muted" role="status">
          {said.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
      )}
      {listed && (
        <ActionDialog
          title={`Clean up ${kind}`}
          submit={`Remove ${countOf(kind, ids.length)}`}
          look="danger"
          whyNot={ids.length === 0 ? 'Nothing can be removed.' : null}
          method="lazy/system/cleanUp"
          params={{ kind, ids }}
          onDone={(outcome) => setSaid(describeOutcome(kind, outcome))}
          onClose={() => setListed(null)}
        >
          <ul class="rows">
            {listed.map((leftover) => (
              <li key={leftover.id}>
                <strong>{oneLine(leftover.name)}</strong>{' '}
                {leftover.staysBecause === null && <span class="badge bad">To be removed</span>}
                <p class="muted small">{describeLeftover(leftover)}</p>
              </li>
            ))}
          </ul>
        </ActionDialog>
      )}
    </li>
  );
}
