import type { ComponentChildren, JSX } from 'preact';
import { useTitle } from '../app/services';

interface Props {
  title: string;
  /** What stands beside the heading. */
  actions?: ComponentChildren;
  isNarrow?: boolean;
  children: ComponentChildren;
}

export function Page({ title, actions, isNarrow = false, children }: Props): JSX.Element {
  useTitle(title);
  return (
    <div class={isNarrow ? 'stack narrow' : 'stack'}>
      <div class="page-header">
        <h1>{title}</h1>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}
