import type { JSX } from 'preact';
import { fileName } from '../../shared/plain-text';
import type { MaintainedGroup } from '../../shared/protocol/protected';
import { Markdown } from '../markdown/markdown';
import { Card } from '../review/card';
import { hashOf } from '../review/hash';
import { useTaskRead } from '../review/task-scope';
import { ProblemPanel } from '../ui/problem-panel';

/** Beside a part of the change it does not say what was touched, since that is about the whole. */
export function MaintainedFiles({
  isPartial = false,
}: {
  isPartial?: boolean;
}): JSX.Element | null {
  const reading = useTaskRead('lazy/maintained/list');
  if (reading.kind === 'failed') return <ProblemPanel problem={reading.problem} />;
  const groups = reading.value?.groups ?? [];
  if (groups.length === 0) return null;
  const updated = groups.filter(({ touched }) => touched).length;
  return (
    <Card
      id="maintained"
      name="Maintained files"
      facts={!isPartial && `${updated} of ${groups.length} updated`}
      tick={{ kind: 'card', id: 'maintained', version: hashOf(JSON.stringify(groups)) }}
    >
      <div class="stack tight">
        {groups.map((group) => (
          <Group key={group.title} group={group} isPartial={isPartial} />
        ))}
      </div>
    </Card>
  );
}

function Group({ group, isPartial }: { group: MaintainedGroup; isPartial: boolean }): JSX.Element {
  const { title, pattern, instructions, touched, files } = group;
  const [latest, ...earlier] = touched && !isPartial ? [] : group.reasons;
  return (
    <div class="stack tight" role="group" aria-label={title}>
      <div class="row">
        <strong title={instructions}>{title}</strong>
        {!isPartial && (
          <span class={touched ? 'badge good' : 'badge warn'}>
            {touched ? 'updated' : 'not updated'}
          </span>
        )}
        <span class="mono muted grow">
          {touched && !isPartial ? files.map(fileName).join(', ') : pattern}
        </span>
      </div>
      {latest && <Markdown text={`The agent says: ${latest.reason}`} />}
      {earlier.length > 0 && (
        <details class="muted">
          <summary class="small">Earlier reasons</summary>
          {earlier.map(({ reason, turn }) => (
            <Markdown text={`Turn ${turn}: ${reason}`} />
          ))}
        </details>
      )}
    </div>
  );
}
