import type { JSX } from 'preact';
import { denialText, denialTitle } from '../../shared/audit-wording';
import { Card } from '../review/card';
import { useTask, useTaskRead } from '../review/task-scope';
import { Time } from '../ui/time';

const UNFOLDED_UP_TO = 5;

/** What the proxy kept the agent from, which may explain what its work lacks. */
export function DenialsCard(): JSX.Element | null {
  const { code } = useTask();
  const denials = useTaskRead('lazy/denials/list').value?.denials ?? [];
  if (denials.length === 0) return null;
  return (
    <Card
      id="denials"
      name="Denied"
      facts={<span class="badge warn">{denials.length}</span>}
      startsFolded={denials.length > UNFOLDED_UP_TO}
      actions={
        <a class="button quiet small" href={`/traffic?task=${code}&show=denied`}>
          Audit trail
        </a>
      }
    >
      <div class="stack">
        {denials.map((denial) => (
          <div key={`${denial.kind} ${denial.subject}`} class="breaks">
            <p>
              <strong>{denialTitle(denial)}</strong>{' '}
              <span class="muted small">
                <Time at={denial.at} />
              </span>
            </p>
            <p class="muted">{denialText(denial)}</p>
          </div>
        ))}
      </div>
    </Card>
  );
}
