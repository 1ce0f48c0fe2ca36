import './dialog.css';
import { X } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './button';

interface Props {
  title: string;
  /** `wide`, or a class of the caller's own. */
  look?: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. The focus starts in its first field, and goes back after. */
export function Dialog({ title, look = '', onClose, children }: Props): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const [dialog, opener] = [element.current, document.activeElement];
    dialog?.showModal();
    dialog
      ?.querySelector<HTMLElement>(
        'textarea, input:not([type="checkbox"]), select, [type="submit"]',
      )
      ?.focus();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog
      ref={element}
      class={`dialog ${look}`}
      aria-labelledby={id}
      onCancel={(event) => {
        if (event.target !== element.current) return;
        event.preventDefault();
        onClose();
      }}
    >
      <div class="dialog-header">
        <h2 id={id}>{title}</h2>
        <Button look="quiet" icon={X} label="Close the dialog" onClick={onClose} />
      </div>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}
