import './menu.css';
import { Ellipsis, type IconNode } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from './button';

/** A button that shows its links and buttons until one is used, or the person goes elsewhere. */
export function Menu({
  label,
  icon = Ellipsis,
  text,
  children,
}: {
  label: string;
  icon?: IconNode;
  /** What the button shows beside its icon. */
  text?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isOpen) return undefined;
    const listening = new AbortController();
    const leave = ({ target }: Event): void =>
      setOpen(element.current?.contains(target as Node) ?? false);
    for (const name of ['pointerdown', 'focusin'])
      addEventListener(name, leave, { signal: listening.signal });
    return () => listening.abort();
  }, [isOpen]);

  function close(): void {
    element.current?.querySelector('button')?.focus();
    setOpen(false);
  }

  return (
    <div ref={element} class="menu" onKeyDown={({ key }) => key === 'Escape' && close()}>
      <Button icon={icon} label={label} expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {text}
      </Button>
      {isOpen && (
        <div class="menu-items" onClick={close}>
          {children}
        </div>
      )}
    </div>
  );
}
