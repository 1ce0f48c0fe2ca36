import type { IconNode } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { Icon } from './icon';

interface Props {
  /** Any of `primary`, `danger`, `quiet` and `small`. */
  look?: string;
  icon?: IconNode;
  /** Names a button that shows only its icon, or says more than its text. */
  label?: string;
  /** Why it cannot be pressed. It stays in the tab order, so that the reason can be reached. */
  whyNot?: string | null;
  pressed?: boolean;
  expanded?: boolean;
  /** The review key that presses it. */
  shortcut?: string;
  type?: 'button' | 'submit';
  onClick?: () => unknown;
  children?: ComponentChildren;
}

export function Button(props: Props): JSX.Element {
  const { look = '', icon, label, whyNot = null, type = 'button', onClick, children } = props;
  return (
    <button
      type={type}
      class={`button ${look}${children === undefined ? ' icon-only' : ''}`}
      title={whyNot ?? label}
      aria-label={label}
      aria-disabled={whyNot === null ? undefined : true}
      aria-pressed={props.pressed}
      aria-expanded={props.expanded}
      data-key={props.shortcut}
      onClick={(event) => (whyNot === null ? void onClick?.() : event.preventDefault())}
    >
      {icon && <Icon of={icon} size={look.includes('small') ? 14 : 16} />}
      {children}
    </button>
  );
}
