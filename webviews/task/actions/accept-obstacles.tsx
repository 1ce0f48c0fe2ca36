import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { counted, fileName, plainText } from '../../../shared/plain-text';
import type { RaisedItem } from '../../../shared/protocol/raised';
import type { Problem } from '../../../shared/refusal';
import { fileHref } from '../../changes/staging';
import { Markdown } from '../../markdown/markdown';
import { RemedyPanel } from '../../operations/remedy-panel';
import { RaisedDecision } from '../../raised/raised-decision';
import { RaisedExtras } from '../../raised/raised-extras';
import { useReview, useTaskAll } from '../../review/task-scope';
import { Fold } from '../../ui/fold';

/** The gates that no tick can waive, each with its way out. */
export function StandingGates({ gates }: { gates: Problem[] }): JSX.Element | null {
  if (gates.length === 0) return null;
  return (
    <div class="callout warn">
      <strong>As things stand, this will be refused:</strong>
      <ul>
        {gates.map((gate) => (
          <li key={gate.message}>
            {plainText(gate.message)} <WayOut gate={gate} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function WayOut({ gate }: { gate: Problem }): JSX.Element {
  const { code } = useReview();
  const [file] = gate.remedy.files ?? [];
  if (gate.code === 'blocking_item') return <>Decide below.</>;
  if (gate.code === 'protected_undecided' && file !== undefined) {
    return (
      <p>
        <a href={fileHref(code, file)}>Open {fileName(file)}</a>
      </p>
    );
  }
  return (
    <Fold summary="What to do">
      <RemedyPanel problem={gate} />
    </Fold>
  );
}

/** Asks for a decision on each blocking item, and only offers one on the others. */
export function OpenItems(): JSX.Element {
  const all = useTaskAll('lazy/raised/list').value ?? [];
  // One that is decided here stays, so that the decision can be seen and undone.
  const seenOpen = useRef(new Set<string>()).current;
  for (const { id, state } of all) if (state === 'open') seenOpen.add(id);
  const items = all.filter(({ id }) => seenOpen.has(id));
  const notes = items.filter(({ blocking }) => !blocking);
  const open = notes.filter(({ state }) => state === 'open').length;
  return (
    <>
      {items.map((item) => item.blocking && <Item key={item.id} item={item} />)}
      {notes.length > 0 && (
        <Fold summary={`${counted(open, 'open item')} for information`}>
          {notes.map((item) => (
            <Item key={item.id} item={item} />
          ))}
        </Fold>
      )}
    </>
  );
}

function Item({ item }: { item: RaisedItem }): JSX.Element {
  return (
    <section
      class="panel stack tight"
      aria-label={`Raised item ${item.id}`}
      data-card
      tabIndex={-1}
    >
      <Markdown text={item.content} />
      <RaisedExtras item={item} />
      <RaisedDecision item={item} />
    </section>
  );
}
