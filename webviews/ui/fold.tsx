import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

/** A disclosure whose content is not rendered until it is opened. */
export function Fold({
  summary,
  children,
}: {
  summary: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="stack tight">{children}</div>}
    </details>
  );
}
