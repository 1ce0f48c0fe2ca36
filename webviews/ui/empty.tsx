import type { IconNode } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { Icon } from './icon';

/** Stands in for a list with nothing in it. `children` say how something gets there. */
export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconNode;
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="empty">
      <Icon of={icon} size={24} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}
