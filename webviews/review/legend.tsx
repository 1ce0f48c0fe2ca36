import './legend.css';
import { Keyboard } from 'lucide';
import { Fragment, type JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { LEAVE_KEYS } from '../terminal/keys';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';

const KEYS: [keys: string[], does: string][] = [
  [['j', 'n'], 'Next card'],
  [['k', 'p'], 'Previous card'],
  [['v'], 'Mark the card as viewed, and go to the next'],
  [['a', 'r'], 'Approve a protected file, which also marks it as viewed, or reject it'],
  [['c'], 'Comment on the card; the arrow keys then choose a line'],
  [['s'], 'Unified or split'],
  [['w'], 'Wrap long lines'],
  [['f'], 'Presented or source'],
  [['1–9'], 'Go to a tab'],
  [['[', ']'], 'Previous or next tab'],
  [['Ctrl/⌘ Enter'], 'Add the comment, or send the form, that you are typing in'],
  [['Ctrl/⌘ K'], 'Search'],
  [['Ctrl/⌘ Shift K'], 'Commands'],
  [[LEAVE_KEYS], 'Leave a terminal, which takes every other key'],
  [['Ctrl Shift C', 'Ctrl Shift V'], 'Copy or paste in a terminal; ⌘ C and ⌘ V on a Mac'],
  [['Shift'], 'Hold to see the keys beside their controls'],
  [['?'], 'This list'],
];

export function LegendButton(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  // The keys show beside their controls too, as they do while Shift is held.
  useEffect(() => {
    document.body.toggleAttribute('data-legend', isOpen);
    return () => document.body.removeAttribute('data-legend');
  }, [isOpen]);
  return (
    <>
      <Button
        look="quiet"
        icon={Keyboard}
        label="Keyboard shortcuts"
        shortcut="?"
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <dl class="legend">
            {KEYS.map(([keys, does]) => (
              <Fragment key={does}>
                <dt>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{does}</dd>
              </Fragment>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
