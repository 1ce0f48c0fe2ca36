import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../ui/button';
import { useHeightAs } from '../ui/use-height';

interface Props {
  /** On a phone, `options` and `modes` wait behind a button, so that the change is in sight. */
  isCompact: boolean;
  tools: ComponentChildren;
  options: ComponentChildren;
  totals: ComponentChildren;
  modes: ComponentChildren;
}

export function DiffToolbar({ isCompact, tools, options, totals, modes }: Props): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <div
      ref={useHeightAs('--toolbar-height')}
      class="diff-toolbar row"
      role="group"
      aria-label="View"
    >
      {tools}
      {!isCompact && options}
      {totals}
      {isCompact ? (
        <>
          <Button look="small" expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            View
          </Button>
          {/* They stay in the page, where the review keys find them. */}
          <div class="row diff-options" hidden={!isOpen}>
            {options}
            {modes}
          </div>
        </>
      ) : (
        modes
      )}
    </div>
  );
}
