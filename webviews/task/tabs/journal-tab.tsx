import { NotebookPen } from 'lucide';
import type { JSX } from 'preact';
import { JOURNAL_BOX } from '../../../shared/drafts';
import { Markdown } from '../../markdown/markdown';
import { Card } from '../../review/card';
import { useTaskAll } from '../../review/task-scope';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { NewEntry } from './new-entry';

export function JournalTab(): JSX.Element {
  return (
    <Loaded reading={useTaskAll('lazy/journal/list')}>
      {(entries) => (
        <div class="stack">
          <NewEntry
            box={JOURNAL_BOX}
            method="lazy/journal/add"
            noun="entry"
            placeholder="It enters no prompt, and starts nothing."
          />
          {entries.length === 0 && (
            <Empty icon={NotebookPen} title="The journal is empty">
              Keep decisions, plans and rejected ideas here. To instruct the agent, comment instead.
            </Empty>
          )}
          {entries.toReversed().map(({ id, actor, actorName, body, at }) => (
            <Card
              key={id}
              id={`entry-${id}`}
              name={`Entry by ${actorName ?? actor}`}
              tick={{ kind: 'card', id: `journal ${id}`, version: '' }}
              facts={<Time at={at} />}
            >
              <Markdown text={body} />
            </Card>
          ))}
        </div>
      )}
    </Loaded>
  );
}
