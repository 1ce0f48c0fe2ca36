import './palette.css';
import { Search } from 'lucide';
import type { JSX } from 'preact';
import { useEffect, useId, useLayoutEffect, useState } from 'preact/hooks';
import { MarkedText } from '../search/marked-text';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { type Hit, useHits } from './palette-hits';

/** The button in the top bar, and the keys that open the palette from anywhere. */
export function PaletteButton(): JSX.Element {
  const [start, setStart] = useState<string | null>(null);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key.toLowerCase() !== 'k' || !(event.ctrlKey || event.metaKey) || event.altKey)
        return;
      event.preventDefault();
      if (document.querySelector('dialog[open]:not(.palette)') === null)
        setStart(event.shiftKey ? '>' : '');
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <>
      <Button look="top-search" icon={Search} label="Search" onClick={() => setStart('')}>
        <span>Search</span>
        <kbd data-keys={navigator.userAgent.includes('Mac') ? '⌘K' : 'Ctrl K'} />
      </Button>
      {start !== null && <Palette key={start} start={start} onClose={() => setStart(null)} />}
    </>
  );
}

function Palette({ start, onClose }: { start: string; onClose: () => void }): JSX.Element {
  const [text, setText] = useState(start);
  const [chosen, setChosen] = useState(0);
  const hits = useHits(text);
  const index = Math.min(chosen, hits.length - 1);
  const id = useId();
  useEffect(
    () => document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' }),
    [index],
  );

  function run(hit: Hit | undefined): void {
    if (hit === undefined) return;
    onClose();
    hit.run();
  }

  return (
    <Dialog title="Search and commands" look="palette" onClose={onClose}>
      <input
        role="combobox"
        aria-label="Search, or > for commands"
        aria-expanded="true"
        aria-controls={id}
        aria-activedescendant={index < 0 ? undefined : `${id}-${index}`}
        placeholder="Search, or type > for commands"
        autocomplete="off"
        value={text}
        onInput={({ currentTarget }) => {
          setText(currentTarget.value);
          setChosen(0);
        }}
        onKeyDown={(event) => {
          const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
          if (step === undefined || event.isComposing) return;
          event.preventDefault();
          if (step === 0) run(hits[index]);
          else setChosen((index + step + hits.length) % Math.max(hits.length, 1));
        }}
      />
      <ul id={id} role="listbox" aria-label="Results">
        {hits.map((hit, at) => (
          <li
            id={`${id}-${at}`}
            role="option"
            aria-selected={at === index}
            onClick={() => run(hit)}
          >
            <span class="clipped">
              <MarkedText text={hit.title} marks={hit.marks ?? []} />
            </span>{' '}
            {hit.detail}
          </li>
        ))}
      </ul>
      {hits.length === 0 && <p class="muted">No command matches.</p>}
    </Dialog>
  );
}
